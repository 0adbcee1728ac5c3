"""Pictures, drawn with matplotlib. The `plot` methods import these files when first called."""
