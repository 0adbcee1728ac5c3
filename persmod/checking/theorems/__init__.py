"""Theorems as functions: each checks its hypotheses and both of its sides on one instance.

BMT is Bobrowski, Mukherjee and Taylor (2017), and S is Steinwart (2011).

>>> import persmod as pm
>>> pm.theorems.euler_poincare(pm.spaces.torus()).status
'holds'
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
