"""Build XPath from the part of it that ODK, Enketo and SurveyCTO share. An empty condition is always true."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

BLANK = "''"


def ref(name: str) -> str:
    """The value of a field. The workbook adds the prefix."""
    return f"${{{name}}}"


def text(value: str) -> str:
    """A string. Only our own names go in, never a user's words."""
    assert "'" not in value
    return f"'{value}'"


def number(value: float) -> str:
    """A number in digits, since XPath has no exponents."""
    return f"{Decimal(repr(value)).normalize():f}"


def is_(name: str, value: str | int) -> str:
    """Whether a field holds this value."""
    return f"{ref(name)} = {text(str(value))}" if isinstance(value, str) else f"{ref(name)} = {value}"


def filled(name: str) -> str:
    """Whether a field holds anything."""
    return f"string-length({ref(name)}) > 0"


def blank(name: str) -> str:
    """Whether a field holds nothing."""
    return f"string-length({ref(name)}) = 0"


def all_of(*conditions: str) -> str:
    """Whether every condition holds."""
    return " and ".join(dict.fromkeys(filter(None, conditions)))


def any_of(*conditions: str) -> str:
    """Whether some condition holds."""
    distinct = list(dict.fromkeys(conditions))
    if "" in distinct:
        return ""
    return distinct[0] if len(distinct) == 1 else f"({' or '.join(distinct) or '1 = 0'})"


def not_(condition: str) -> str:
    return f"not({condition})" if condition else "1 = 0"


def first_of(*cases: tuple[str, object], otherwise: object = BLANK) -> str:
    """The value of the first case whose condition holds."""
    result = str(otherwise)
    for condition, value in reversed(cases):
        result = f"if({condition}, {value}, {result})" if condition else str(value)
    return result


def total(terms: Iterable[str]) -> str:
    return f"({' + '.join(terms) or '0'})"


def word(name: str, place: int | str) -> str:
    """The number at a place, from 0, in a field that holds numbers with spaces between them."""
    return f"number(selected-at({ref(name)}, {place}))"


def in_arms(arms: Iterable[str], every_arm: tuple[str, ...]) -> str:
    """Whether the respondent is in one of these arms."""
    chosen = list(arms)
    return "" if set(chosen) == set(every_arm) else any_of(*(is_("arm", arm) for arm in chosen))


def by_arm(values: Mapping[str, object], every_arm: tuple[str, ...], otherwise: object = BLANK) -> str:
    """The value for the respondent's arm. Arms that agree share one branch."""
    arms: dict[str, list[str]] = {}
    for arm, value in values.items():
        arms.setdefault(str(value), []).append(arm)
    return first_of(*((in_arms(each, every_arm), value) for value, each in arms.items()), otherwise=otherwise)
