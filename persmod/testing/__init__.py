"""Assertions with readable differences, and property checks for anyone's estimators.

The two `check_` functions need the `testing` extra.

>>> import persmod as pm
>>> from persmod import testing
>>> testing.assert_barcodes_equal(pm.rips([0, 6]).barcode(), pm.cech([0, 6]).barcode())
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
