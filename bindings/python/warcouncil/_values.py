"""Python's values as the engine reads them. Nothing is rounded on the way."""

import json
import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from os import PathLike, fspath

from . import _native
from .errors import Error

Path = str | PathLike[str]
Number = int | float | Decimal | Fraction

DEEPEST = 32
# TOML's integers have 64 bits.
LARGEST = 2**63 - 1
# Far more than rules take. A number of millions of digits would be slow even to refuse.
MOST_DIGITS = 100


def to_json(value: object) -> str:
    return json.dumps(_plain(value, []))


def to_toml(table: Mapping[str, object]) -> str:
    return _native.to_toml(to_json(table))


def to_word(value: object, name: str) -> str:
    """A value as it is typed after an option of the command line."""
    plain = _plain(value, [name])
    if isinstance(plain, dict):
        return ",".join(f"{key}={amount}" for key, amount in plain.items())
    return plain if isinstance(plain, str) else json.dumps(plain)


def given(**fields: object) -> dict[str, object]:
    """The fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


def _plain(value: object, path: list[str]) -> object:
    """Only dicts, lists, text and numbers. A key whose value is None counts as absent."""
    if len(path) > DEEPEST:
        raise Error(f"`{'.'.join(path[:3])}` is nested more than {DEEPEST} deep")
    if isinstance(value, str | bool):
        return value
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, numbers.Real | Decimal):
        return _number(value, path)
    if isinstance(value, Mapping):
        return {str(key): _plain(item, [*path, str(key)]) for key, item in value.items() if item is not None}
    # A set has no order, and bytes are no text.
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [_plain(item, [*path, str(index)]) for index, item in enumerate(value)]
    raise Error(f"`{'.'.join(path)}` is {value!r}, which is no number, text, list or dict")


def _number(value: numbers.Real | Decimal, path: list[str]) -> int | float | str:
    """A number that neither an integer nor a float would keep is written as rules write a fraction, such as "1/3"."""
    place = ".".join(path)
    too_long = Error(f"`{place}` has more than {MOST_DIGITS} digits")
    if isinstance(value, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
    else:
        # A float means the decimal that it prints as.
        decimal = Decimal(str(value))
        if not decimal.is_finite():
            raise Error(f"`{place}` is {value}, which is not a finite number")
        if abs(decimal.adjusted()) > MOST_DIGITS:
            raise too_long
        exact = Fraction(decimal)
    if max(abs(exact.numerator), exact.denominator) >= 10**MOST_DIGITS:
        raise too_long
    if abs(exact) <= LARGEST and exact.denominator == 1:
        return exact.numerator
    if abs(exact) <= LARGEST and Fraction(str(float(exact))) == exact:
        return float(exact)
    return f"{exact.numerator}/{exact.denominator}"
