"""How much to spend on looks."""

from dataclasses import dataclass

from vrviz.preferences import Tier

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


@dataclass(frozen=True)
class Quality:
    tier: Tier
    #: Multisamples. Without them the shaders smooth the edges that show most.
    samples: int
    #: The lit ground with its grid, which costs a software renderer most of a frame.
    ground: bool
    facets: int


TIERS: dict[Tier, Quality] = {
    "fast": Quality("fast", 0, False, 28),
    "good": Quality("good", 4, True, 48),
    "best": Quality("best", 8, True, 96),
}


def choose(tier: Tier | None, renderer: str) -> Quality:
    """
    >>> choose(None, "llvmpipe (LLVM 15)").tier, choose(None, "Radeon RX 7600").tier
    ('fast', 'good')
    """
    software = any(name in renderer.lower() for name in _SOFTWARE)
    return TIERS[tier or ("fast" if software else "good")]
