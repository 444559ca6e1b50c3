"""The seven measures of a concept, as people choose and read them."""

import math
from enum import StrEnum


class Measure(StrEnum):
    BOND = "bond"
    ALL_CONFIDENCE = "all-confidence"
    ANY_CONFIDENCE = "any-confidence"
    CONFIDENCE = "confidence"
    LIFT = "lift"
    GAIN = "gain"
    COVERAGE = "coverage"

    @property
    def code(self) -> int:
        """The number that kernels know this measure by."""
        return _CODES[self]

    @property
    def is_share(self) -> bool:
        """Whether values lie between 0 and 1; these have an automatic threshold."""
        return self.code < Measure.LIFT.code

    @property
    def has_threshold(self) -> bool:
        return self.code <= Measure.LIFT.code

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    def to_pertinence(self, value: float) -> float:
        """Lift overflows a float, so it is compared and drawn as its natural logarithm."""
        return math.log(value) if self is Measure.LIFT else value

    def to_score(self, pertinence: float) -> float | None:
        """The inverse of `to_pertinence`; None where lift overflows."""
        if self is not Measure.LIFT:
            return pertinence
        try:
            return math.exp(pertinence)
        except OverflowError:
            return None

    def text(self, pertinence: float) -> str:
        """A short reading of a pertinence.

        >>> Measure.BOND.text(0.5), Measure.BOND.text(0.0594), Measure.GAIN.text(1200)
        ('0.50', '0.059', '1,200')
        >>> Measure.LIFT.text(math.log(1.4)), Measure.LIFT.text(2000 * math.log(10))
        ('1.40', '1.0e2000')
        """
        if not self.has_threshold:
            return f"{round(pertinence):,}"
        if self is Measure.LIFT:
            if pertinence > math.log(1e4):
                digits = round(pertinence / math.log(10), 2)
                return f"{10 ** (digits % 1):.1f}e{int(digits)}"
            pertinence = math.exp(pertinence)
        if pertinence >= 100:
            return f"{pertinence:,.0f}"
        return f"{pertinence:.2f}" if pertinence >= 0.1 else f"{pertinence:.2g}"


_CODES = {measure: code for code, measure in enumerate(Measure)}
_MEANINGS = {
    Measure.BOND: "Of the objects with any of the attributes, the share with all of them.",
    Measure.ALL_CONFIDENCE: "Of the objects with the commonest attribute, the share with all.",
    Measure.ANY_CONFIDENCE: "Of the objects with the rarest attribute, the share with all.",
    Measure.CONFIDENCE: "How often one attribute brings all the others, on average.",
    Measure.LIFT: "How many times more often the attributes meet than by chance.",
    Measure.GAIN: "Crosses saved by storing the block as two lists.",
    Measure.COVERAGE: "Crosses that no accepted concept covers yet.",
}
