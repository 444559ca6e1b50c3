"""What a person sets before or during a cover."""

import math
from dataclasses import dataclass
from enum import StrEnum

from vrviz_engine.errors import InputError
from vrviz_engine.measures import Measure


class Order(StrEnum):
    """The order in which OPTCOVER takes couples."""

    SUPPORT = "support"
    ROWS = "rows"


class Method(StrEnum):
    """The strategy that offers a table's concepts."""

    OPTCOVER = "optcover"
    GRECOND = "grecond"
    MINIMUM = "minimum"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Method.OPTCOVER: "For each uncovered cross, the concept that the measure rates highest.",
    Method.GRECOND: "Greedily, a concept that covers many uncovered crosses.",
    Method.MINIMUM: "As few concepts as can be found.",
}


def choose[Choice: StrEnum](kind: type[Choice], value: str, name: str) -> Choice:
    """Turn a name into a member of `kind`, or say which names there are."""
    try:
        return kind(value)
    except ValueError:
        raise InputError(f"{name} must be one of {', '.join(kind)}, not {value!r}") from None


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    strategy: Method = Method.OPTCOVER
    measure: Measure = Measure.BOND
    #: The pertinence of a one-attribute concept; None chooses it from the data.
    threshold: float | None = None
    order: Order = Order.SUPPORT
    min_objects: int = 1
    min_attributes: int = 1
    #: Stop once this share of the crosses is covered.
    coverage: float = 1.0
    max_concepts: int | None = None
    #: Leave redundant concepts out of the result.
    prune: bool = False
    #: What `minimum` draws its random moves from; the same seed gives the same cover.
    seed: int = 0
    #: Seconds that `minimum` may search. With None it stops once it no longer improves.
    time_limit: float | None = None
    #: Which triclusters are candidates, besides `min_objects` and `min_attributes`.
    min_conditions: int = 1
    min_density: float = 0.0
    #: Keep only the best of triclusters nearer to each other than this; 0 merges none.
    merge: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "strategy", choose(Method, self.strategy, "strategy"))
        object.__setattr__(self, "measure", choose(Measure, self.measure, "measure"))
        object.__setattr__(self, "order", choose(Order, self.order, "order"))
        self._check_threshold()
        if not 0 < self.coverage <= 1:
            raise InputError(
                f"coverage must be above 0 and at most 1 (0.95 for 95%), not {self.coverage}"
            )
        if not (0 <= self.seed < 2**32 and self.seed == int(self.seed)):
            raise InputError(
                f"seed must be a whole number from 0 to {2**32 - 1:,}, not {self.seed}"
            )
        if self.time_limit is not None and not 0 < self.time_limit < math.inf:
            raise InputError(f"time-limit must be some seconds above 0, not {self.time_limit}")
        for name in ("min_density", "merge"):
            if not 0 <= (share := getattr(self, name)) <= 1:
                raise InputError(f"{name.replace('_', '-')} must be from 0 to 1, not {share}")
        for name in ("min_objects", "min_attributes", "min_conditions", "max_concepts"):
            value = getattr(self, name)
            if value is not None and not (1 <= value < 2**31 and value == int(value)):
                raise InputError(
                    f"{name.replace('_', '-')} must be a whole number from 1 to {2**31 - 1:,}, "
                    f"not {value}"
                )

    @property
    def ranked_by(self) -> Measure:
        """What a concept's pertinence is in: only OPTCOVER goes by `measure`."""
        return self.measure if self.strategy is Method.OPTCOVER else Measure.COVERAGE

    def _check_threshold(self) -> None:
        value, measure = self.threshold, self.measure
        if value is None:
            return
        if not measure.has_threshold:
            raise InputError(f"{measure} takes no threshold; leave it out")
        if measure.is_share and not 0 <= value <= 1:
            raise InputError(f"the threshold for {measure} must be from 0 to 1, not {value}")
        if not measure.is_share and not 0 < value < math.inf:
            raise InputError(f"the threshold for {measure} must be above 0, not {value}")
