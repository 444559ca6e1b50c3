"""Height scales with round ticks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from vrviz_engine.measures import Measure


def round_step(span: float, most: int) -> float:
    """The least of 1, 2 or 5 times a power of ten that divides `span` into `most` parts or fewer.

    >>> round_step(0.51, 6), round_step(1200, 4)
    (0.1, 500.0)
    """
    power = 10 ** math.floor(math.log10(span / most))
    return float(next(n * power for n in (1, 2, 5, 10) if span / (n * power) <= most + 1e-9))


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: Iterable[float], whole: bool = False, most: int = 6) -> Scale:
        """From zero, or below if a value is, to the first tick that clears them all."""
        finite = [0.0, *(value for value in values if math.isfinite(value))]
        low, high = min(finite), max(finite)
        step = max(round_step((high - low) or 1, most), whole)
        # One step to spare below a negative value, so that it still stands up.
        bottom = (math.ceil(low / step) - 1) * step if low < 0 else 0.0
        return cls(bottom, max(math.ceil(high / step - 1e-9) * step, bottom + step), step)

    @classmethod
    def of(cls, measure: Measure, pertinences: Iterable[float]) -> Scale:
        if measure is not Measure.LIFT:
            return cls.over(pertinences, whole=not measure.has_threshold)
        # A pertinence is the logarithm of lift, and ticks fall on powers of two or of ten.
        values = list(pertinences)
        unit = math.log(10 if max(values, default=0) > math.log(32) else 2)
        powers = cls.over([-1e-3, *(value / unit for value in values)], whole=True)
        return cls(powers.low * unit, powers.high * unit, powers.step * unit)

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + i * self.step, 12) for i in range(count + 1)]

    def share(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)
