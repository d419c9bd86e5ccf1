"""Other platforms. Each folder lists its exporters in `TARGETS` and its readers in `READERS`."""
