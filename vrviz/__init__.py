"""Mine data by walking through it.

    import vrviz
    zoo = vrviz.cover("zoo")
    zoo.rules(min_confidence=0.9).to_polars()

Names load on first use, so that importing the package, as every command does, is instant.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vrviz.api.covers import Cover, cover, explore
    from vrviz.api.data import Data, load
    from vrviz.api.lattices import compare, concepts, count_concepts
    from vrviz.api.triadic import Clustering, biclusters, recommend, triclusters, triconcepts
    from vrviz_engine.errors import CommandError, InputError, VrvizError
    from vrviz_engine.exports.listing import Listing

__all__ = [
    "Clustering",
    "CommandError",
    "Cover",
    "Data",
    "InputError",
    "Listing",
    "VrvizError",
    "biclusters",
    "compare",
    "concepts",
    "count_concepts",
    "cover",
    "explore",
    "load",
    "recommend",
    "triclusters",
    "triconcepts",
]

_HOMES = {
    "vrviz.api.covers": ("Cover", "cover", "explore"),
    "vrviz.api.data": ("Data", "load"),
    "vrviz.api.lattices": ("compare", "concepts", "count_concepts"),
    "vrviz.api.triadic": ("Clustering", "biclusters", "recommend", "triclusters", "triconcepts"),
    "vrviz_engine.errors": ("CommandError", "InputError", "VrvizError"),
    "vrviz_engine.exports.listing": ("Listing",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
