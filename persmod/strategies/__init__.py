"""Hypothesis strategies for persmod's objects, valid by construction. Needs the `testing` extra.

>>> from hypothesis import find
>>> from persmod import strategies
>>> find(strategies.matrices(), lambda A: A.rank() == 1).shape
(1, 1)
"""

from importlib.util import find_spec

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name in __all__ and not find_spec("hypothesis"):
        advice = "install persmod's testing extra, with pip install '.[testing]' in its checkout"
        raise ModuleNotFoundError(f"this needs Hypothesis: {advice}", name="hypothesis")
    return _load(name)
