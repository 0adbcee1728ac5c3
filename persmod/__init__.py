"""The algebra of persistence modules, level-set homology and density clustering.

>>> import persmod as pm
>>> pm.spaces.torus().betti(pm.QQ)
(1, 2, 1)
"""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
