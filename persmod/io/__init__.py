"""Reading tables, points, distances, complexes and diagrams from text files, and writing them."""

from persmod.io.files import write_atomically
from persmod.io.layout import ReadingNote
from persmod.io.tables import Table, read_table, write_table

__all__ = ["ReadingNote", "Table", "read_table", "write_atomically", "write_table"]
