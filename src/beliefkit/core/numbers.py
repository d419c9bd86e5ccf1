"""Exact numbers from what people type."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from beliefkit.errors import InputError, quoted

_NUMBER = re.compile(r"[+-]?(\d{1,40}[.,]?\d{0,40}|[.,]\d{1,40})([eE][+-]?\d{1,3})?")
_LONGEST = 100
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# What survey firms write for "refused" and "don't know", with or without a minus sign.
SURVEY_CODES = [int(digit * size) for digit in "789" for size in range(2, 7)] + [97, 98, 997, 998, 9997, 9998]


def exact(value: object) -> Fraction:
    """The number that was meant: 0.1 is one tenth, and "12,5" is 12.5.

    "1,250" is refused, since it is 1.25 in one country and 1250 in another.
    """
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return Fraction(value)
    number = _typed(text) if len(text := str(value).strip()) <= _LONGEST else None
    if number is None:
        raise InputError(f"{quoted(value)} is not a number. Write it in digits, such as 12 or 12.5.")
    return number


@lru_cache(maxsize=4096)  # From one edit of a drawing to the next, most of its numbers stay the same.
def _typed(typed: str) -> Fraction | None:
    text = typed.replace("−", "-").replace("٫", ".")
    if _GROUPED.fullmatch(text):
        raise InputError(
            f"{quoted(text)} could be {text.replace(',', '')} or {text.replace(',', '.')}. Write one of those."
        )
    return Fraction(Decimal(text.replace(",", "."))) if _NUMBER.fullmatch(text) else None


def whole(value: object, lowest: int, highest: int) -> int:
    """A whole number within the given limits."""
    number = exact(value)
    if number.denominator != 1 or not lowest <= number <= highest:
        raise InputError(f"{quoted(value)} is not a whole number from {lowest:,} to {highest:,}.")
    return int(number)


def plain(number: float | Fraction) -> str:
    """A number without needless digits: 5.0 is "5"."""
    return f"{float(number):.15g}"
