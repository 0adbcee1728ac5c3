"""numba routines on flat arrays, one file for each family. They know none of our classes."""
