"""Hypothesis strategies for persmod's objects, valid by construction. Needs the `testing` extra.

>>> from hypothesis import find
>>> from persmod import strategies
>>> find(strategies.matrices(), lambda A: A.rank() == 1).shape
(1, 1)
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
