"""Barcodes, and the distances and matchings between them."""

from persmod.barcodes.barcode import Bar, Barcode

__all__ = ["Bar", "Barcode"]
