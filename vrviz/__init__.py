"""Mine data by walking through it.

    import vrviz
    zoo = vrviz.cover("zoo")
    zoo.rules(min_confidence=0.9).to_polars()

Names load on first use, so that importing the package, as every command does, is instant.
"""

from typing import TYPE_CHECKING

from vrviz_engine.lazy import on_first_use

if TYPE_CHECKING:
    from vrviz.api.covers import Cover, cover, explore
    from vrviz.api.data import Data, load
    from vrviz.api.lattices import compare, concepts, count_concepts
    from vrviz.api.triadic import Clustering, biclusters, recommend, triclusters, triconcepts
    from vrviz_engine.errors import CommandError, InputError, VrvizError
    from vrviz_engine.exports.listing import Listing
else:
    __getattr__ = on_first_use(
        __name__,
        {
            ".api.covers": "Cover cover explore",
            ".api.data": "Data load",
            ".api.lattices": "compare concepts count_concepts",
            ".api.triadic": "Clustering biclusters recommend triclusters triconcepts",
            "vrviz_engine.errors": "CommandError InputError VrvizError",
            "vrviz_engine.exports.listing": "Listing",
        },
    )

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


def __dir__() -> list[str]:
    return __all__
