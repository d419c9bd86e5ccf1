"""Plain tables, wide or long: typed in by hand, or written by any other program."""

from beliefkit.platforms.contract import Reader
from beliefkit.platforms.plain.reader import read_plain

PLAIN = Reader("table", recognises=lambda upload: True, read=read_plain)
"""The reader of any table that no platform claims."""
