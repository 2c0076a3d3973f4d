"""Kernel density estimates."""

from collections.abc import Callable, Sequence
from math import acos, asin, atan, cos, cosh, exp, log, pi, sin, sqrt, tan, tau
from typing import Any

from _statistics_exact import StatisticsError
from _statistics_normal import NormalDist, standard_quantile


def _solve(kernel: str, share: float, power: float) -> float:
    """Inverts a kernel's distribution by Newton's method, from a guess that is a power of the nearer tail."""
    density, distribution, _, _ = _kernel(kernel)
    tail = min(share, 1.0 - share)
    point = (2.0 * tail) ** power - 1.0
    if kernel == "quartic" and tail >= 0.004:
        point += 0.026818732 * sin(7.101753784 * tail + 2.73230839482953)
    if share > 0.5:
        point = -point
    while abs(error := distribution(point) - share) > 1e-12:
        point -= error / density(point)
    return point


def _kernel(name: str) -> tuple[Any, Any, Any, bool]:
    """A kernel's density, its distribution, the inverse of that, and whether it is zero beyond ±1."""
    if name in ("normal", "gauss"):
        return lambda t: exp(-0.5 * t * t) / sqrt(tau), NormalDist().cdf, standard_quantile, False
    if name == "logistic":
        return (
            lambda t: 0.5 / (1.0 + cosh(t)),
            lambda t: 1.0 - 1.0 / (exp(t) + 1.0),
            lambda p: log(p / (1 - p)),
            False,
        )
    if name == "sigmoid":
        return (
            lambda t: 1 / pi / cosh(t),
            lambda t: 2 / pi * atan(exp(t)),
            lambda p: log(tan(p * pi / 2)),
            False,
        )
    if name in ("rectangular", "uniform"):
        return lambda _: 0.5, lambda t: 0.5 * t + 0.5, lambda p: 2 * p - 1, True
    if name == "triangular":
        return (
            lambda t: 1.0 - abs(t),
            lambda t: t * t * (0.5 if t < 0.0 else -0.5) + t + 0.5,
            lambda p: sqrt(2 * p) - 1 if p < 0.5 else 1 - sqrt(2 - 2 * p),
            True,
        )
    if name in ("parabolic", "epanechnikov"):
        return (
            lambda t: 0.75 * (1.0 - t * t),
            lambda t: -0.25 * t**3 + 0.75 * t + 0.5,
            lambda p: 2 * cos((acos(2 * p - 1) + pi) / 3),
            True,
        )
    if name in ("quartic", "biweight"):
        return (
            lambda t: 15 / 16 * (1.0 - t * t) ** 2,
            lambda t: 3 / 16 * t**5 - 5 / 8 * t**3 + 15 / 16 * t + 0.5,
            lambda p: _solve("quartic", p, 0.4258865685331),
            True,
        )
    if name == "triweight":
        return (
            lambda t: 35 / 32 * (1.0 - t * t) ** 3,
            lambda t: 35 / 32 * (-1 / 7 * t**7 + 3 / 5 * t**5 - t**3 + t) + 0.5,
            lambda p: _solve("triweight", p, 0.3400218741872791),
            True,
        )
    if name == "cosine":
        return (
            lambda t: pi / 4 * cos(pi / 2 * t),
            lambda t: 0.5 * sin(pi / 2 * t) + 0.5,
            lambda p: 2 * asin(2 * p - 1) / pi,
            True,
        )
    raise StatisticsError(f"Unknown kernel name: {name!r}")


def _check(data: Sequence[float], h: float) -> None:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0.0:
        raise StatisticsError(f"Bandwidth h must be positive, not {h=!r}")


def kde(
    data: Sequence[float], h: float, kernel: str = "normal", *, cumulative: bool = False
) -> Callable[[float], float]:
    from bisect import bisect_left, bisect_right

    _check(data, h)
    density, distribution, _, is_bounded = _kernel(kernel)
    ranked = sorted(data) if is_bounded else []

    def near(x: float) -> tuple[int, Sequence[float]]:
        """How many points lie wholly below `x`, and those whose kernels reach it."""
        if not is_bounded:
            return 0, data
        if len(ranked) != len(data):
            ranked[:] = sorted(data)
        below = bisect_left(ranked, x - h)
        return below, ranked[below : bisect_right(ranked, x + h)]

    def pdf(x: float) -> float:
        return sum(density((x - point) / h) for point in near(x)[1]) / (len(data) * h)

    def cdf(x: float) -> float:
        below, points = near(x)
        return sum((distribution((x - point) / h) for point in points), below) / len(data)

    pdf.__doc__ = f"PDF estimate with {h=!r} and {kernel=!r}"
    cdf.__doc__ = f"CDF estimate with {h=!r} and {kernel=!r}"
    return cdf if cumulative else pdf


def kde_random(
    data: Sequence[float], h: float, kernel: str = "normal", *, seed: Any = None
) -> Callable[[], float]:
    from random import Random

    _check(data, h)
    quantile, generator = _kernel(kernel)[2], Random(seed)

    def rand() -> float:
        return generator.choice(data) + h * quantile(generator.random())

    rand.__doc__ = f"Random KDE selection with {h=!r} and {kernel=!r}"
    return rand
