"""Numbers, chances and dates as a respondent reads them."""

from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from beliefkit.study.wording import Words

if TYPE_CHECKING:
    from babel import Locale

_WORLD_ENGLISH = "en_001"


def say(words: Words, key: str, /, **values: object) -> str:
    """One of this area's strings."""
    return words(f"incentives.{key}", **values)


def out_of(words: Words, count: object, total: int) -> str:
    """Such as "7 out of 10"."""
    return say(words, "out_of", count=count, total=total)


def chance_text(words: Words, chance: Fraction) -> str:
    """A chance out of 100. One that needs more than two decimals is marked as rounded."""
    from babel.numbers import format_decimal

    hundredths = round(chance * 10_000)
    text = out_of(words, format_decimal(Decimal(hundredths) / 100, locale=_locale(words.language)), 100)
    return text if hundredths == chance * 10_000 else say(words, "about", value=text)


def date_text(words: Words, day: date) -> str:
    """A date with its month in words, which no country misreads. English puts the day first, except in "en-US"."""
    from babel.dates import format_date

    locale = _locale(words.language)
    return format_date(day, "long", locale=_WORLD_ENGLISH if str(locale) == "en" else locale)


def formula(text: str) -> str:
    """A formula that keeps its order inside right-to-left text."""
    return f"\u2066{text}\u2069"


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return Locale("en")  # Studies run in languages for which no formats are published.
