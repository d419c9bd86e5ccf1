"""The database. It only appends: a correction is a new record, and erasure on request is the one exception."""
