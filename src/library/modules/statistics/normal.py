"""The normal distribution."""

from collections.abc import Iterable
from fractions import Fraction
from math import erf, exp, fabs, hypot, log, nan, sqrt, tau
from typing import Any

from _statistics_exact import StatisticsError, square_root, squared_deviations

# Wichura's algorithm AS 241, of 1988: a numerator and a denominator for each region, highest power first.
# fmt: off
_CENTRE = (
    (2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4, 4.5921953931549871457e4,
     1.3731693765509461125e4, 1.9715909503065514427e3, 1.3314166789178437745e2, 3.3871328727963666080),
    (5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4, 2.1213794301586595867e4,
     5.3941960214247511077e3, 6.8718700749205790830e2, 4.2313330701600911252e1, 1.0),
)
_NEAR_TAIL = (
    (7.7454501427834140764e-4, 2.2723844989269184583e-2, 2.4178072517745061177e-1, 1.2704582524523683826,
     3.6478483247632046050, 5.7694972214606914055, 4.6303378461565452959, 1.4234371107496835773),
    (1.0507500716444168432e-9, 5.4759380849953449460e-4, 1.5198666563616457197e-2, 1.4810397642748007459e-1,
     6.8976733498510000455e-1, 1.6763848301838038494, 2.0531916266377588219, 1.0),
)
_FAR_TAIL = (
    (2.0103343992922881327e-7, 2.7115555687434875782e-5, 1.2426609473880784386e-3, 2.6532189526576123093e-2,
     2.9656057182850489123e-1, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772),
    (2.0442631033899397856e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.8686913114561329059e-4,
     1.4875361290850614853e-2, 1.3692988092273580531e-1, 5.9983220655588793769e-1, 1.0),
)
# fmt: on


def _polynomial(c: tuple[float, ...], x: float) -> float:
    return ((((((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4]) * x + c[5]) * x + c[6]) * x + c[7]


def standard_quantile(share: float) -> float:
    offset = share - 0.5
    if fabs(offset) <= 0.425:
        (top, bottom), point, factor = _CENTRE, 0.180625 - offset * offset, offset
    else:
        depth = sqrt(-log(share if offset <= 0.0 else 1.0 - share))
        (top, bottom), point = (_NEAR_TAIL, depth - 1.6) if depth <= 5.0 else (_FAR_TAIL, depth - 5.0)
        factor = -1.0 if offset < 0.0 else 1.0
    return _polynomial(top, point) * factor / _polynomial(bottom, point)


class NormalDist:
    __module__ = "statistics"
    __slots__ = ("__mean", "__stdev")

    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0.0:
            raise StatisticsError("sigma must be non-negative")
        self.__mean = float(mu)
        self.__stdev = float(sigma)

    @classmethod
    def from_samples(cls, data: Iterable[Any]) -> "NormalDist":
        _, squares, centre, count = squared_deviations(data)
        if count < 2:
            raise StatisticsError("stdev requires at least two data points")
        if not isinstance(squares, Fraction):
            return cls(float(centre), nan)
        return cls(float(centre), square_root(squares / (count - 1), float))

    @property
    def mean(self) -> float:
        return self.__mean

    @property
    def median(self) -> float:
        return self.__mean

    @property
    def mode(self) -> float:
        return self.__mean

    @property
    def stdev(self) -> float:
        return self.__stdev

    @property
    def variance(self) -> float:
        return self.__stdev * self.__stdev

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        import random

        draw = random.random if seed is None else random.Random(seed).random
        return [self.__mean + standard_quantile(draw()) * self.__stdev for _ in range(n)]

    def pdf(self, x: float) -> float:
        variance = self.__stdev * self.__stdev
        if not variance:
            raise StatisticsError("pdf() not defined when sigma is zero")
        offset = x - self.__mean
        return exp(offset * offset / (-2.0 * variance)) / sqrt(tau * variance)

    def cdf(self, x: float) -> float:
        if not self.__stdev:
            raise StatisticsError("cdf() not defined when sigma is zero")
        return 0.5 * (1.0 + erf((x - self.__mean) / (self.__stdev * sqrt(2.0))))

    def inv_cdf(self, p: float) -> float:
        if p <= 0.0 or p >= 1.0:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self.__mean + standard_quantile(float(p)) * self.__stdev

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def zscore(self, x: float) -> float:
        if not self.__stdev:
            raise StatisticsError("zscore() not defined when sigma is zero")
        return (x - self.__mean) / self.__stdev

    def overlap(self, other: "NormalDist") -> float:
        # Inman and Bradley, 1989: the area under both densities follows from the points where they cross.
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda normal: (normal.stdev, normal.mean))
        if not narrow.variance or not wide.variance:
            raise StatisticsError("overlap() not defined when sigma is zero")
        gap, excess = fabs(wide.mean - narrow.mean), wide.variance - narrow.variance
        if not excess:
            return 1.0 - erf(gap / (2.0 * narrow.stdev * sqrt(2.0)))
        middle = narrow.mean * wide.variance - wide.mean * narrow.variance
        reach = narrow.stdev * wide.stdev * sqrt(gap * gap + excess * log(wide.variance / narrow.variance))
        high, low = (middle + reach) / excess, (middle - reach) / excess
        return 1.0 - (fabs(wide.cdf(high) - narrow.cdf(high)) + fabs(wide.cdf(low) - narrow.cdf(low)))

    def __add__(self, other: Any) -> "NormalDist":
        if isinstance(other, NormalDist):
            return NormalDist(self.__mean + other.__mean, hypot(self.__stdev, other.__stdev))
        return NormalDist(self.__mean + other, self.__stdev)

    def __sub__(self, other: Any) -> "NormalDist":
        if isinstance(other, NormalDist):
            return NormalDist(self.__mean - other.__mean, hypot(self.__stdev, other.__stdev))
        return NormalDist(self.__mean - other, self.__stdev)

    def __rsub__(self, other: Any) -> "NormalDist":
        return -(self - other)

    def __mul__(self, factor: float) -> "NormalDist":
        return NormalDist(self.__mean * factor, self.__stdev * fabs(factor))

    def __truediv__(self, divisor: float) -> "NormalDist":
        return NormalDist(self.__mean / divisor, self.__stdev / fabs(divisor))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pos__(self) -> "NormalDist":
        return NormalDist(self.__mean, self.__stdev)

    def __neg__(self) -> "NormalDist":
        return NormalDist(-self.__mean, self.__stdev)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NormalDist):
            return NotImplemented
        return self.__mean == other.__mean and self.__stdev == other.__stdev

    def __hash__(self) -> int:
        return hash((self.__mean, self.__stdev))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self.__mean!r}, sigma={self.__stdev!r})"
