"""What one cell says: its text, and the number that was meant."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time

import numpy as np

from beliefkit.errors import InputError

# How R, Stata, SPSS, SQL and spreadsheets write a missing number.
BLANKS = frozenset({"", ".", "na", "n/a", "#n/a", "nan", "null", "#null!", "<na>"})
PLAIN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?"
# 1.250 and 1,250 can each be read in two ways.
POINT_OR_GROUP = r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}"
COMMA_OR_GROUP = r"[+-]?[1-9][0-9]{0,2},[0-9]{3}"

_PLAIN, _POINT_OR_GROUP, _COMMA_OR_GROUP = map(re.compile, (PLAIN, POINT_OR_GROUP, COMMA_OR_GROUP))
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_SIGNS = str.maketrans("−–٫٬٪", "--. %")
_LONGEST_NUMBER = 100


def folded(text: str) -> str:
    """A name without the differences that do not matter: letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", text).casefold())


def cell_text(value: object) -> str:
    """A typed cell as the text that its author saw: 3.0 is "3"."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        return value.date().isoformat()
    return "" if value is None else str(value)


def parse_number(text: str, decimal: str | None = None) -> float:
    """The number in a cell, in any script's digits. `decimal` settles 1.250 and 1,250."""
    if len(text) > _LONGEST_NUMBER:
        raise InputError("is not a number")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
        text = "".join(str(unicodedata.decimal(sign, sign)) for sign in text)
    if _COMMA_OR_GROUP.fullmatch(text):
        if decimal is None:
            raise InputError(
                "could have a decimal comma or a thousands comma. Write such numbers as 1250 or 1.25"
            )
        text = text.replace(",", "." if decimal == "," else "")
    elif _POINT_OR_GROUP.fullmatch(text):
        text = text.replace(".", "" if decimal == "," else ".")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    text = text.replace(",", ".")
    if not _PLAIN.fullmatch(text) or not np.isfinite(float(text)):
        raise InputError("is not a number")
    return float(text)


def number_or_none(text: str) -> float | None:
    """The number in a text, if it is one."""
    try:
        return parse_number(text.strip())
    except InputError:
        return None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell uses beyond doubt."""
    marks = set()
    for cell in cells:
        text = cell.strip().removesuffix("%").strip()
        last = max(text.rfind("."), text.rfind(","))
        if last < 0 or text[last] in marks or text.count(text[last]) > 1 or last == len(text) - 1:
            continue
        if not _POINT_OR_GROUP.fullmatch(text) and number_or_none(text) is not None:
            marks.add(text[last])
    return marks
