"""The distributions. Each draws from `random()` in the order that gives CPython's sequence."""

from _random import Twister, choose_evenly, choose_weighted, distinct_positions, reseed, restore, snapshot
from collections.abc import Callable, Iterable, Sequence
from math import acos, cos, e, exp, floor, isfinite, lgamma, log, log2, pi, sin, sqrt, tau
from typing import Any


class Random(Twister):
    VERSION = 3
    gauss_next: float | None

    def __init__(self, x: Any = None) -> None:
        self.seed(x)
        self.gauss_next = None

    def seed(self, a: Any = None, version: int = 2) -> None:
        if not (a is None or isinstance(a, (int, float, str, bytes, bytearray))):
            raise TypeError(
                "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray."
            )
        if version == 1 and isinstance(a, (str, bytes)):
            a = _old_hash([ord(character) for character in a] if isinstance(a, str) else list(a))
        elif version == 2 and isinstance(a, (str, bytes, bytearray)):
            from hashlib import sha512

            data = a.encode() if isinstance(a, str) else a
            a = int.from_bytes(data + sha512(data).digest())
        reseed(self, a)
        self.gauss_next = None

    def getstate(self) -> tuple[Any, ...]:
        return self.VERSION, snapshot(self), self.gauss_next

    def setstate(self, state: Any) -> None:
        version = state[0]
        if version not in (2, 3):
            raise ValueError(
                f"state with version {version} passed to Random.setstate() of version {self.VERSION}"
            )
        _, words, self.gauss_next = state
        restore(self, words if version == 3 else tuple(word % 2**32 for word in words))

    def __copy__(self) -> "Random":
        twin = type(self)()
        twin.setstate(self.getstate())
        return twin

    def __deepcopy__(self, memo: object) -> "Random":
        return self.__copy__()

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(n * 8).to_bytes(n, "little")

    def sample(self, population: Any, k: int, *, counts: Iterable[int] | None = None) -> list[Any]:
        match population:
            case [*_] | str() | bytes() | bytearray():
                pass
            case _:
                raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is not None:
            return self.__sample_counted(population, k, counts)
        if not 0 <= k <= len(population):
            raise ValueError("Sample larger than population or is negative")
        return [population[position] for position in distinct_positions(self, len(population), k)]

    def __sample_counted(self, population: Sequence[Any], k: int, counts: Iterable[int]) -> list[Any]:
        from bisect import bisect
        from itertools import accumulate

        ends = list(accumulate(counts))
        if len(ends) != len(population):
            raise ValueError("The number of counts does not match the population")
        total = ends.pop() if ends else 0
        if not isinstance(total, int):
            raise TypeError("Counts must be integers")
        if total < 0:
            raise ValueError("Counts must be non-negative")
        return [population[bisect(ends, position)] for position in self.sample(range(total), k=k)]

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[position] for position in choose_evenly(self, size, k)]
        if cum_weights is None:
            from itertools import accumulate

            if isinstance(weights, int):
                raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
            cum_weights = list(accumulate(weights))
        elif weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if len(cum_weights) != size:
            raise ValueError("The number of weights does not match the population")
        total = cum_weights[-1] + 0.0
        if total <= 0.0:
            raise ValueError("Total of weights must be greater than zero")
        if not isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[position] for position in choose_weighted(self, cum_weights, total, k)]

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        share = self.random()
        try:
            peak = 0.5 if mode is None else (mode - low) / (high - low)
        except ZeroDivisionError:
            return low
        if share > peak:
            return high + (low - high) * sqrt((1.0 - share) * (1.0 - peak))
        return low + (high - low) * sqrt(share * peak)

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # Kinderman and Monahan's ratio of uniforms. The constant is sqrt(8 / e).
        while True:
            above, below = self.random(), 1.0 - self.random()
            deviate = 1.7155277699214135 * (above - 0.5) / below
            if deviate * deviate / 4.0 <= -log(below):
                return mu + deviate * sigma

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # Box and Muller's transform, which gives two at once.
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = self.random() * tau
            radius = sqrt(-2.0 * log(1.0 - self.random()))
            deviate, self.gauss_next = cos(angle) * radius, sin(angle) * radius
        return mu + deviate * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        # Best and Fisher's rejection from a wrapped Cauchy distribution.
        if kappa <= 1e-6:
            return tau * self.random()
        half_spread = 0.5 / kappa
        envelope = half_spread + sqrt(1.0 + half_spread * half_spread)
        while True:
            cosine = cos(pi * self.random())
            ratio = cosine / (envelope + cosine)
            trial = self.random()
            if trial < 1.0 - ratio * ratio or trial <= (1.0 - ratio) * exp(ratio):
                break
        inverse = 1.0 / envelope
        offset = acos((inverse + cosine) / (1.0 + inverse * cosine))
        return (mu + offset if self.random() > 0.5 else mu - offset) % tau

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return -log(1.0 - self.random()) * beta
        return (_gamma_above_one if alpha > 1.0 else _gamma_below_one)(self.random, alpha) * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        first = self.gammavariate(alpha, 1.0)
        return first / (first + self.gammavariate(beta, 1.0)) if first else 0.0

    def paretovariate(self, alpha: float) -> float:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * (-log(1.0 - self.random())) ** (1.0 / beta)

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        if n < 0:
            raise ValueError("n must be non-negative")
        if p in (0.0, 1.0):
            return n if p else 0
        if p < 0.0 or p > 1.0:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if n == 1:
            return int(self.random() < p)
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return (_few_successes if n * p < 10.0 else _many_successes)(self.random, n, p)


def _old_hash(codes: list[int]) -> int:
    """Python 2's hash of a string."""
    mixed = codes[0] << 7 if codes else 0
    for code in codes:
        mixed = (mixed * 1000003 ^ code) % 2**64
    return mixed ^ len(codes)


def _gamma_above_one(draw: Callable[[], float], shape: float) -> float:
    """Cheng's algorithm GB, of 1977."""
    root = sqrt(2.0 * shape - 1.0)
    while True:
        first = draw()
        if 1e-7 < first < 0.9999999:
            weight = first * first * (1.0 - draw())
            logit = log(first / (1.0 - first)) / root
            candidate = shape * exp(logit)
            bound = shape - log(4.0) + (shape + root) * logit - candidate
            if bound + (1.0 + log(4.5)) - 4.5 * weight >= 0.0 or bound >= log(weight):
                return candidate


def _gamma_below_one(draw: Callable[[], float], shape: float) -> float:
    """Ahrens and Dieter's algorithm GS, of 1974."""
    area = (e + shape) / e
    while True:
        point = area * draw()
        if point <= 1.0:
            candidate = point ** (1.0 / shape)
            chance = exp(-candidate)
        else:
            candidate = -log((area - point) / shape)
            chance = candidate ** (shape - 1.0)
        if draw() <= chance:
            return candidate


def _few_successes(draw: Callable[[], float], trials: int, chance: float) -> int:
    """Devroye's method: counts geometric waits until the trials are used up."""
    rate = log2(1.0 - chance)
    successes = used = 0
    while rate:
        share = draw()
        if share:
            used += floor(log2(share) / rate) + 1
            if used > trials:
                break
            successes += 1
    return successes


def _many_successes(draw: Callable[[], float], trials: int, chance: float) -> int:
    """Hörmann's transformed rejection with squeeze, BTRS, of 1993."""
    deviation = sqrt(trials * chance * (1.0 - chance))
    slope = 1.15 + 2.53 * deviation
    tails = -0.0873 + 0.0248 * slope + 0.01 * chance
    centre = trials * chance + 0.5
    while True:
        offset = draw() - 0.5
        margin = 0.5 - abs(offset)
        if not margin:
            continue
        count = floor((2.0 * tails / margin + slope) * offset + centre)
        if not 0 <= count <= trials:
            continue
        height = draw()
        if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
            return count
        peak = floor((trials + 1) * chance)
        height *= (2.83 + 5.1 / slope) * deviation / (tails / (margin * margin) + slope)
        ways = lgamma(peak + 1) + lgamma(trials - peak + 1) - lgamma(count + 1) - lgamma(trials - count + 1)
        if log(height) <= ways + (count - peak) * log(chance / (1.0 - chance)):
            return count


_shared = Random()
betavariate = _shared.betavariate
binomialvariate = _shared.binomialvariate
choice = _shared.choice
choices = _shared.choices
expovariate = _shared.expovariate
gammavariate = _shared.gammavariate
gauss = _shared.gauss
getrandbits = _shared.getrandbits
getstate = _shared.getstate
lognormvariate = _shared.lognormvariate
normalvariate = _shared.normalvariate
paretovariate = _shared.paretovariate
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
sample = _shared.sample
seed = _shared.seed
setstate = _shared.setstate
shuffle = _shared.shuffle
triangular = _shared.triangular
uniform = _shared.uniform
vonmisesvariate = _shared.vonmisesvariate
weibullvariate = _shared.weibullvariate
