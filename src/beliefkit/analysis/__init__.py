"""Statistics: data frames in, typed results out. No files and no plots."""
