"""Sums without rounding, and the class that a result of mixed data should have."""

from collections.abc import Iterable
from fractions import Fraction
from math import isqrt
from typing import Any


class StatisticsError(ValueError):
    __module__ = "statistics"


def _ratio(value: Any) -> tuple[Any, int | None]:
    """A numerator and a denominator, or else an infinity or a NaN and `None`."""
    try:
        return value.as_integer_ratio()
    except (OverflowError, ValueError):
        return value, None
    except AttributeError:
        if hasattr(value, "numerator") and hasattr(value, "denominator"):
            return value.numerator, value.denominator
    raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator")


def _common_class(classes: Iterable[type]) -> type:
    common: type = int
    for other in classes:
        if other in (int, bool, common):
            continue
        if common is int or issubclass(other, common):
            common = other
        elif issubclass(common, other):
            continue
        elif issubclass(common, int) or (issubclass(common, Fraction) and issubclass(other, float)):
            common = other
        elif not (issubclass(other, int) or (issubclass(other, Fraction) and issubclass(common, float))):
            raise TypeError(f"don't know how to coerce {common.__name__} and {other.__name__}")
    return common


def _group(data: Iterable[Any]) -> tuple[type, dict[Any, list[Any]], int]:
    """The common class, the numerators of each denominator, and the count."""
    classes: dict[type, None] = {}
    groups: dict[Any, list[Any]] = {}
    for value in data:
        classes[type(value)] = None
        top, bottom = _ratio(value)
        if bottom in groups:
            groups[bottom].append(top)
        else:
            groups[bottom] = [top]
    return _common_class(classes), groups, sum(map(len, groups.values()))


def _add_up(groups: dict[Any, list[Any]]) -> Any:
    if None in groups:
        return sum(groups[None][1:], 0 + groups[None][0])
    return sum((Fraction(sum(tops), bottom) for bottom, tops in groups.items()), Fraction(0))


def total(data: Iterable[Any]) -> tuple[type, Any, int]:
    """The common class, the sum and the count. The sum is a `Fraction` unless it is not finite."""
    kind, groups, count = _group(data)
    return kind, _add_up(groups), count


def squared_deviations(data: Iterable[Any], centre: Any = None) -> tuple[type, Any, Any, int]:
    """The common class, the sum of squared deviations, the centre (by default the mean) and the count."""
    if centre is not None:
        kind, squares, count = total((value - centre) * (value - centre) for value in data)
        return kind, squares, centre, count
    kind, groups, count = _group(data)
    plain = _add_up(groups)
    if None in groups or not count:
        return kind, plain, plain, count
    squares = sum(
        Fraction(sum(top * top for top in tops), bottom * bottom) for bottom, tops in groups.items()
    )
    return kind, squares - plain * plain / count, plain / count, count


def convert(value: Any, kind: type) -> Any:
    if type(value) is kind:
        return value
    if issubclass(kind, int) and value.denominator != 1:
        return float(value)
    if _is_decimal(kind) and isinstance(value, Fraction):
        return kind(value.numerator) / kind(value.denominator)
    return kind(value)


def _is_decimal(kind: type) -> bool:
    if issubclass(kind, (int, float, Fraction)):
        return False
    from decimal import Decimal

    return issubclass(kind, Decimal)


def square_root(square: Any, kind: type) -> Any:
    """The float nearest to the root of a fraction, or the nearest decimal if the data were decimals."""
    if not isinstance(square, Fraction):
        raise ValueError("inf or nan encountered in data")
    if _is_decimal(kind):
        return _decimal_root(square)
    # With over 55 bits, and the last one set if any were lost, it rounds to a float as the true root does.
    scale = Fraction(2) ** (60 - (square.numerator.bit_length() - square.denominator.bit_length()) // 2)
    scaled = square * scale * scale
    root = isqrt(int(scaled))
    return float((root | (root * root != scaled)) / scale)


def _decimal_root(square: Fraction) -> Any:
    from decimal import Decimal

    if not square:
        return Decimal("0.0")
    root = (Decimal(square.numerator) / square.denominator).sqrt()
    above, below = root.next_plus(), root.next_minus()
    if 4 * square > (Fraction(root) + Fraction(above)) ** 2:
        return above
    return below if 4 * square < (Fraction(root) + Fraction(below)) ** 2 else root
