"""A rule as a user writes it, such as "1 - (1-p)^2". It is walked as a tree, and never run as Python."""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

from beliefkit.core.numbers import plain
from beliefkit.errors import InputError, quoted

MOST_CHARACTERS, MOST_DIGITS = 300, 300
PLACES = 30
"""The places kept of an expression with roots or logarithms, which no fraction gives exactly."""

_MOST_BITS = math.ceil(MOST_DIGITS * math.log2(10))
_PRECISE = Context(prec=2 * PLACES)
_SIGNS = str.maketrans(
    {"^": "**", "²": "**2", "³": "**3", "−": "-", "–": "-", "×": "*", "·": "*", "[": "(", "]": ")"}
)
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_ARITHMETIC: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_EXACT: dict[str, Callable[..., Fraction | int]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
}
_IRRATIONAL = {"sqrt": _PRECISE.sqrt, "ln": _PRECISE.ln, "log": _PRECISE.ln, "exp": _PRECISE.exp}
_ALLOWED = f"Use p, numbers, + - * / ^, brackets and {', '.join([*_EXACT, *_IRRATIONAL])}."


class _TooLarge(Exception):
    """A number grew past `MOST_DIGITS`."""


class Expression:
    """An expression in `p`. Call it with a fraction. `name` is how error messages refer to it."""

    def __init__(self, text: str, name: str) -> None:
        self.place = f"{name} {quoted(text)}"
        self.is_exact = True
        """False once a root or a logarithm has been worked out to `PLACES` places."""
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"{self.place} is longer than {MOST_CHARACTERS} characters. Shorten it.")
        self._source = " ".join(text.lower().translate(_SIGNS).split())
        for piece in re.findall(r"[a-z_]+|[^0-9.,+*/() -]", self._source):
            if piece not in ("p", *_EXACT, *_IRRATIONAL):
                raise InputError(f"{self.place} holds {quoted(piece)}. {_ALLOWED}")
        if glued := re.search(r"([0-9.)]|\bp) ?(\(|[a-z])|(\)|\bp) ?[0-9]", self._source):
            raise InputError(f"{self.place} needs a sign within {quoted(glued[0])}. Write 2*p, not 2p.")
        try:
            self._tree = ast.parse(self._source, mode="eval").body
        except SyntaxError:
            raise InputError(f'{self.place} cannot be read. Write it like "1 - (1-p)^2".') from None

    def __call__(self, p: Fraction) -> Fraction:
        try:
            value = self._value(self._tree, p)
        except _TooLarge:
            raise InputError(
                f"{self.place} needs numbers of over {MOST_DIGITS} digits at p = {plain(p)}. Use smaller powers."
            ) from None
        except ArithmeticError:
            raise InputError(
                f"{self.place} has no value at p = {plain(p)}. A rule must give a number for every report."
            ) from None
        return value if self.is_exact else round(value, PLACES)

    def _value(self, node: ast.expr, p: Fraction) -> Fraction:
        match node:
            case ast.Name(id="p"):
                value = p
            case ast.Constant() if re.fullmatch(_NUMBER, self._written(node)):
                value = Fraction(self._written(node))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                value = self._value(node.operand, p) * (-1 if isinstance(node.op, ast.USub) else 1)
            case ast.BinOp(op=ast.Pow()):
                value = self._power(self._value(node.left, p), self._value(node.right, p))
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                value = _ARITHMETIC[type(node.op)](self._value(node.left, p), self._value(node.right, p))
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                value = self._function(name, [self._value(each, p) for each in node.args])
            case ast.Tuple():
                raise InputError(f"{self.place} holds a comma outside min and max. Write decimals as 0.5.")
            case _:
                raise InputError(f"{self.place} holds {quoted(self._written(node))}. {_ALLOWED}")
        if _bits(value) > _MOST_BITS:
            raise _TooLarge
        return value

    def _written(self, node: ast.expr) -> str:
        return self._source[node.col_offset : node.end_col_offset]

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if (_bits(base) - 1) * abs(exponent) > _MOST_BITS or abs(exponent) > _MOST_BITS:
            raise _TooLarge
        if exponent.denominator == 1:
            return base**exponent.numerator
        return self._kept(_PRECISE.power(_decimal(base), _decimal(exponent)))

    def _function(self, name: str, numbers: list[Fraction]) -> Fraction:
        takes_several = name in ("min", "max")
        if not numbers or takes_several != (len(numbers) > 1):
            raise InputError(
                f"{self.place}: {name} takes {'two numbers or more' if takes_several else 'one number'}."
            )
        if name in _EXACT:
            return Fraction(_EXACT[name](*numbers))
        if name == "exp" and abs(numbers[0]) > MOST_DIGITS:
            raise _TooLarge
        return self._kept(_IRRATIONAL[name](_decimal(numbers[0])))

    def _kept(self, number: Decimal) -> Fraction:
        self.is_exact = False
        return Fraction(number)


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _decimal(number: Fraction) -> Decimal:
    return _PRECISE.divide(number.numerator, number.denominator)
