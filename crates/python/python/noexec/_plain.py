"""The types that stand for plain data, and the rows of a DataFrame. No library is imported for them."""

import collections
import datetime
import numbers
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from ._errors import RequestError, make

_PLAIN = "None, bool, numbers, str, bytes, dates, times, and lists, tuples, sets and dicts of them"
_DICTS = (collections.Counter, collections.defaultdict, collections.OrderedDict)
# So that memory does not grow with a DataFrame's length.
_ROWS_AT_ONCE = 8192


class _NoEquivalent(Exception):
    pass


class LowestTerms:
    """`Fraction` copies the terms of a rational. Given two ints, it would reduce them in quadratic time."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


numbers.Rational.register(LowestTerms)


def equivalent(value: object, what: str) -> tuple[object, str | None]:
    """The plain form of a value that is not plain, or else what is wrong with it."""
    try:
        return _plain(value), None
    except _NoEquivalent as problem:
        cls = type(value)
        name = cls.__qualname__ if cls.__module__ == "builtins" else f"{cls.__module__}.{cls.__qualname__}"
        return None, str(problem) or f"is of type {name}; {what} hold only {_PLAIN}"


def _plain(value: Any) -> object:
    cls, numpy, pandas = type(value), sys.modules.get("numpy"), sys.modules.get("pandas")
    if cls in _DICTS:
        return dict(value.items())
    if cls is collections.deque:
        return list(value)
    if isinstance(value, tuple) and hasattr(cls, "_fields"):
        return tuple(tuple.__iter__(value))
    if cls is datetime.datetime or cls is datetime.time:
        return _with_fixed_zone(value)
    if pandas is not None and (value is pandas.NA or value is pandas.NaT):
        return None
    if pandas is not None and cls is pandas.Timestamp:
        return _with_fixed_zone(_exactly(not value.nanosecond, value.to_pydatetime(warn=False)))
    if pandas is not None and cls is pandas.Timedelta:
        return _exactly(not value.nanoseconds, value.to_pytimedelta())
    if numpy is not None and isinstance(value, numpy.generic) and not isinstance(value, numpy.void):
        return _from_numpy(value, numpy)
    raise _NoEquivalent


def _from_numpy(value: Any, numpy: Any) -> object:
    item = value.item()
    if isinstance(value, numpy.datetime64 | numpy.timedelta64) and isinstance(item, int):
        # That is a count of units which Python's types lack, or beyond their range.
        coarse = value.astype(f"{value.dtype.kind}8[us]")
        is_exact = numpy.datetime_data(value.dtype)[0] not in ("Y", "M") and coarse == value
        return _exactly(is_exact and not isinstance(coarse.item(), int), coarse.item())
    if isinstance(item, numpy.generic):
        raise _NoEquivalent
    return item


def _exactly(is_exact: bool, moment: Any) -> Any:
    if not is_exact:
        raise _NoEquivalent("is a time that `datetime` cannot hold exactly; round it to microseconds")
    return moment


def _with_fixed_zone(moment: Any) -> object:
    if moment.tzinfo is None or type(moment.tzinfo) is datetime.timezone:
        return moment
    if (offset := moment.tzinfo.utcoffset(None)) is None:
        advice = "convert it with `astimezone(timezone.utc)`"
        raise _NoEquivalent(f"is in a zone whose offset changes, and a program has only fixed ones; {advice}")
    return moment.replace(tzinfo=datetime.timezone(offset))


def table(rows: Any, uses: list[str]) -> tuple[list[int | None], Iterator[tuple[object, ...]]] | None:
    """For a DataFrame: where each of the names is in a row, and the rows. They hold no other column."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(rows, pandas.DataFrame):
        if isinstance(rows, Mapping | str | bytes) or not hasattr(rows, "__iter__"):
            message = f"`rows` must be an iterable of mappings or a DataFrame, not {type(rows).__name__}"
            raise make(RequestError, "request", message)
        return None
    counts = collections.Counter(name for name in rows.columns if isinstance(name, str))
    if twice := [name for name in uses if counts[name] > 1]:
        raise make(RequestError, "request", f"the DataFrame has more than one column named {twice[0]!r}")
    present = [name for name in uses if counts[name]]
    places = {name: place for place, name in enumerate(present)}
    return [places.get(name) for name in uses], _tuples([rows[name] for name in present], len(rows))


def _tuples(columns: list[Any], length: int) -> Iterator[tuple[object, ...]]:
    for start in range(0, length, _ROWS_AT_ONCE):
        chunks = [column.iloc[start : start + _ROWS_AT_ONCE].tolist() for column in columns]
        yield from zip(*chunks, strict=True) if chunks else [()] * min(_ROWS_AT_ONCE, length - start)
