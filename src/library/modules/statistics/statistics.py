"""Averages, spreads and relations between two inputs."""

from collections.abc import Iterable, Sequence
from math import exp, fsum, inf, log, nan, sqrt, sumprod
from typing import Any

from _statistics_exact import StatisticsError, convert, square_root, squared_deviations, total
from _statistics_kernels import kde as kde
from _statistics_kernels import kde_random as kde_random
from _statistics_normal import NormalDist as NormalDist


def mean(data: Iterable[Any]) -> Any:
    kind, whole, count = total(data)
    if not count:
        raise StatisticsError("mean requires at least one data point")
    return convert(whole / count, kind)


def fmean(data: Iterable[float], weights: Iterable[float] | None = None) -> float:
    values = list(data)
    if weights is None:
        if not values:
            raise StatisticsError("fmean requires at least one data point")
        return fsum(values) / len(values)
    weights = list(weights)
    if len(values) != len(weights):
        raise StatisticsError("data and weights must be the same length")
    weighted, weight = sumprod(values, weights), fsum(weights)
    if not weight:
        raise StatisticsError("sum of weights must be non-zero")
    return weighted / weight


def geometric_mean(data: Iterable[float]) -> float:
    logarithms, zeros = [], 0
    for value in data:
        if value == 0.0:
            zeros += 1
        elif value < 0.0:
            raise StatisticsError("No negative inputs allowed", value)
        else:
            logarithms.append(log(value))
    if not logarithms and not zeros:
        raise StatisticsError("Must have a non-empty dataset")
    whole = fsum(logarithms)
    if zeros:
        return 0.0 if whole < inf else nan
    return exp(whole / len(logarithms))


def _not_negative(values: Iterable[Any]) -> Iterable[Any]:
    for value in values:
        if value < 0:
            raise StatisticsError("harmonic mean does not support negative values")
        yield value


def harmonic_mean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> Any:
    values = list(data)
    if not values:
        raise StatisticsError("harmonic_mean requires at least one data point")
    if weights is None and len(values) == 1:
        if not hasattr(values[0], "as_integer_ratio"):
            raise TypeError("unsupported type")
        return next(iter(_not_negative(values)))
    weights = [1] * len(values) if weights is None else list(weights)
    if len(weights) != len(values):
        raise StatisticsError("Number of weights does not match data size")
    weight = total(_not_negative(weights))[1]
    try:
        pairs = zip(weights, _not_negative(values), strict=True)
        kind, reciprocals, _ = total(share / value if share else 0 for share, value in pairs)
    except ZeroDivisionError:
        return 0
    if reciprocals <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return convert(weight / reciprocals, kind)


def _ranked(data: Iterable[Any]) -> list[Any]:
    values = sorted(data)
    if not values:
        raise StatisticsError("no median for empty data")
    return values


def median(data: Iterable[Any]) -> Any:
    values = _ranked(data)
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def median_low(data: Iterable[Any]) -> Any:
    values = _ranked(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Iterable[Any]) -> Any:
    values = _ranked(data)
    return values[len(values) // 2]


def median_grouped(data: Iterable[Any], interval: float = 1.0) -> float:
    from bisect import bisect_left, bisect_right

    values = _ranked(data)
    middle = values[len(values) // 2]
    below = bisect_left(values, middle)
    within = bisect_right(values, middle, below) - below
    try:
        interval, middle = float(interval), float(middle)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return middle - interval / 2.0 + interval * (len(values) / 2 - below) / within


def multimode(data: Iterable[Any]) -> list[Any]:
    counts: dict[Any, int] = {}
    for value in data:
        counts[value] = counts.get(value, 0) + 1
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: Iterable[Any]) -> Any:
    modes = multimode(data)
    if not modes:
        raise StatisticsError("no mode for empty data")
    return modes[0]


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    values = sorted(data)
    if not values:
        raise StatisticsError("must have at least one data point")
    if len(values) == 1:
        return values * (n - 1)
    if method not in ("inclusive", "exclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # The place of the cut among the values, in n-ths of a step.
        place = cut * (len(values) - 1) if method == "inclusive" else cut * (len(values) + 1) - n
        index = min(max(place // n, 0), len(values) - 2)
        past = place - index * n
        cuts.append((values[index] * (n - past) + values[index + 1] * past) / n)
    return cuts


def _mean_square(name: str, data: Iterable[Any], centre: Any, constraints: int) -> tuple[Any, type]:
    kind, squares, _, count = squared_deviations(data, centre)
    if count <= constraints:
        raise StatisticsError(
            f"{name} requires at least {'two data points' if constraints else 'one data point'}"
        )
    return squares / (count - constraints), kind


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    return convert(*_mean_square("variance", data, xbar, 1))


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    return convert(*_mean_square("pvariance", data, mu, 0))


def stdev(data: Iterable[Any], xbar: Any = None) -> Any:
    return square_root(*_mean_square("stdev", data, xbar, 1))


def pstdev(data: Iterable[Any], mu: Any = None) -> Any:
    return square_root(*_mean_square("pstdev", data, mu, 0))


def _check_paired(name: str, x: Sequence[Any], y: Sequence[Any]) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{name} requires at least two data points")


def _centred(values: Sequence[float]) -> list[float]:
    centre = fsum(values) / len(values)
    return [value - centre for value in values]


def _centred_ranks(values: Sequence[Any]) -> list[float]:
    """Equal values share the mean of their ranks."""
    order = sorted((value, index) for index, value in enumerate(values))
    ranks, start = [0.0] * len(order), 0
    for end in range(1, len(order) + 1):
        if end == len(order) or order[end][:1] != order[start][:1]:
            for _, index in order[start:end]:
                ranks[index] = (start + end - len(order)) / 2
            start = end
    return ranks


def _root_of_product(left: float, right: float) -> float:
    """`sqrt(left * right)`, with one Newton step in extra precision, and scaled so that it stays in range."""
    root = sqrt(left * right)
    if root == inf and max(left, right) < inf:
        scale = 2.0**-512
    elif not root and left and right:
        scale = 2.0**537
    else:
        return root + sumprod((left, root), (right, -root)) / (2.0 * root) if 0.0 < root < inf else root
    return _root_of_product(scale * left, scale * right) / scale


def covariance(x: Sequence[float], y: Sequence[float], /) -> float:
    _check_paired("covariance", x, y)
    return sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def correlation(x: Sequence[float], y: Sequence[float], /, *, method: str = "linear") -> float:
    _check_paired("correlation", x, y)
    if method not in ("linear", "ranked"):
        raise ValueError(f"Unknown method: {method!r}")
    x, y = map(_centred if method == "linear" else _centred_ranks, (x, y))
    spread = _root_of_product(sumprod(x, x), sumprod(y, y))
    if not spread:
        raise StatisticsError("at least one of the inputs is constant")
    return sumprod(x, y) / spread


_made_on_first_use: list[Any] = []


def linear_regression(x: Sequence[float], y: Sequence[float], /, *, proportional: bool = False) -> Any:
    _check_paired("linear regression", x, y)
    across, up = (x, y) if proportional else (_centred(x), _centred(y))
    together, spread = sumprod(across, up) + 0.0, sumprod(across, across)
    if not spread:
        raise StatisticsError("x is constant")
    slope = together / spread
    if not _made_on_first_use:
        from collections import namedtuple

        _made_on_first_use.append(namedtuple("LinearRegression", "slope intercept", module="statistics"))
    return _made_on_first_use[0](
        slope, 0.0 if proportional else fsum(y) / len(y) - slope * (fsum(x) / len(x))
    )
