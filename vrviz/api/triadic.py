"""Biclusters, triclusters, triconcepts and recommendations, by name instead of by position."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from vrviz.api.data import Source, exploration_of
from vrviz.api.interrupts import stoppable
from vrviz.api.opening import changed, subject_of
from vrviz_engine.context import MEMBERS, Context, TriadicContext
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration
from vrviz_engine.exports.clusters import Found, kept_primes, settings_in_hand
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.records import Advice, NamedCluster
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box
from vrviz_engine.settings import Settings
from vrviz_engine.triadic import triconcepts as search
from vrviz_engine.triadic.clusters import Cluster
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.maps import cluster_map
from vrviz_engine.triadic.names import find_name
from vrviz_engine.triadic.recommender import TOP

#: The most cells in a map: 400 MB of counts.
LARGEST_MAP = 100_000_000

PlaneName = str | Sequence[str]


class Filters(TypedDict, total=False):
    """Which clusters to keep."""

    min_objects: int
    min_attributes: int
    min_conditions: int
    min_density: float
    merge: float


class Wanted(Filters, total=False):
    """Which clusters to list: those kept that hold each of these names."""

    object: str | int
    attribute: str | int
    condition: str | int


def _positions(context: Context | TriadicContext, given: Mapping[str, object]) -> dict[int, int]:
    """The position on each axis of the member that `given` names, if it names one."""
    named = {axis: name for axis, key in enumerate(MEMBERS) if (name := given.get(key)) is not None}
    if isinstance(context, Context) and (2 in named or given.get("min_conditions", 1) != 1):
        raise InputError("biclusters have no conditions; leave that filter out")
    return {a: find_name(context.axes[a], str(name), MEMBERS[a]) for a, name in named.items()}


def _settings(start: Settings, given: Mapping[str, Any]) -> Settings:
    if unknown := given.keys() - Wanted.__optional_keys__:
        known = ", ".join(Wanted.__annotations__)
        raise InputError(f"there is no filter {min(unknown)}; there are {known}")
    return changed(start, {name: value for name, value in given.items() if name not in MEMBERS})


def triples_of(exploration: Exploration) -> TriadicContext:
    dataset = exploration.dataset
    if not isinstance(dataset.context, TriadicContext):
        raise InputError(
            f"{dataset.name} was read as a table, which has no conditions. Ask for its biclusters; "
            "or, if each row is one triple, read it with --layout triples"
        )
    return dataset.context


def table_of(exploration: Exploration, plane: PlaneName | None) -> Context:
    subject = exploration.subject if plane is None else subject_of(plane)
    context = exploration.dataset.context
    if isinstance(context, TriadicContext):
        return context.plane(*subject.plane)
    if subject.plane != (0, 1):
        raise InputError(f"{exploration.dataset.name} is a table, which has no other plane")
    return context


def find_primes(
    exploration: Exploration,
    context: Context | TriadicContext,
    given: Mapping[str, Any],
    progress: Progress,
) -> Found:
    """Biclusters or triclusters. A saved exploration's filters hold where none is `given`."""
    settings, held = _settings(settings_in_hand(exploration), given), _positions(context, given)
    return kept_primes(exploration, context, settings, progress).holding(held)


def find_triconcepts(
    context: TriadicContext, given: Mapping[str, Any], most: int, progress: Progress
) -> Found:
    settings, held = _settings(Settings(), given), _positions(context, given)
    least = [
        int(n) for n in (settings.min_objects, settings.min_attributes, settings.min_conditions)
    ]
    clusters = search.triconcepts(
        context, progress, most, plane=list(held), cell=list(held.values()), least=least
    )
    # What a cancelled search has found is still to be listed.
    kept = keep(clusters, settings, Progress() if progress.flag[0] else progress)
    emptied = None
    if not kept.size and not clusters.partial:
        asked = [f"min-{MEMBERS[axis]}s {size}" for axis, size in enumerate(least) if size > 1]
        asked += [f"{MEMBERS[axis]} {context.axes[axis][x]}" for axis, x in held.items()]
        emptied = f"No triconcept meets {' together with '.join(asked)}; ask for less."
    return Found(context, clusters, kept, "triconcept", emptied, {})


class Clustering(Listing[NamedCluster]):
    """Clusters, densest first and then largest first.

    >>> sample = triclusters("sample")
    >>> len(sample), sample[0].extent, sample.map().tolist()
    (4, ['Ed', 'Leo', 'Max'], [[3, 1], [2, 1], [3, 1]])
    """

    def __init__(self, found: Found) -> None:
        omit = ["probability"] + ["modus"] * isinstance(found.context, Context)
        super().__init__(f"{found.noun}s", NamedCluster, found.kept.size, found.records, omit)
        self._found = found
        #: Whether the search stopped early, so that there may be more.
        self.partial = found.clusters.partial

    def holding(
        self,
        object: str | int | None = None,
        attribute: str | int | None = None,
        condition: str | int | None = None,
    ) -> Clustering:
        """Those that hold each name given: with two, the list behind one cell of the map."""
        names = dict(zip(MEMBERS, (object, attribute, condition), strict=True))
        return Clustering(self._found.holding(_positions(self._found.context, names)))

    def map(self, plane: PlaneName = "objects,attributes") -> NDArray[np.int32]:
        """For each cell of a plane, in the order of its names, how many clusters hold it."""
        found, axes = self._found, subject_of(plane).plane
        if axes[1] >= len(found.context.axes):
            raise InputError("biclusters have no conditions, and so no other plane")
        shape = len(found.context.axes[axes[0]]), len(found.context.axes[axes[1]])
        if shape[0] * shape[1] > LARGEST_MAP:
            raise InputError(
                f"a map of {shape[0]:,} × {shape[1]:,} is over {LARGEST_MAP:,} cells; "
                "see it in the viewer, or ask `holding` about single cells"
            )
        rows, columns = map(np.arange, shape)
        with stoppable() as progress:
            counts = cluster_map(found.clusters, found.kept, axes, rows, columns, shape, progress)
        return counts.astype(np.int32)

    def recommend(
        self, user: str | int | None = None, *, top: int = TOP, literal: bool = False
    ) -> Listing[Advice]:
        """New attributes and conditions for one object, or for all, from these clusters."""
        found = self._found
        users = None if user is None else [find_name(found.context.objects, str(user), "user")]
        with stoppable() as progress:
            recommendations = found.recommend(users, top, literal, progress)
        return found.advice(recommendations)

    def rank(
        self, meaningful: Iterable[NamedCluster] = (), meaningless: Iterable[NamedCluster] = ()
    ) -> Listing[NamedCluster]:
        """The unjudged clusters, likeliest to be meaningful first, from a dozen verdicts or more.

        A saved exploration's verdicts count too.
        """
        axes = self._found.context.axes
        places = [{name: x for x, name in enumerate(names)} for names in axes]

        def box(cluster: NamedCluster) -> Box:
            named = zip(places, (cluster.extent, cluster.intent, cluster.modus), strict=False)
            sets = [[known.get(name, -1) for name in names] for known, names in named]
            if any(min(members, default=-1) < 0 for members in sets):
                raise InputError(f"cluster {cluster.number} is not of these data")
            return Cluster(
                tuple(np.array(sorted(s), np.int32).tobytes() for s in sets), cluster.count
            )

        verdicts = dict(self._found.verdicts)
        verdicts |= {box(c): True for c in meaningful} | {box(c): False for c in meaningless}
        with stoppable() as progress:
            return self._found.ranked(verdicts, progress)


def _present(found: Found) -> Clustering:
    if found.emptied or found.clusters.partial:
        warnings.warn(found.emptied or found.summary, stacklevel=3)
    return Clustering(found)


def biclusters(
    source: Source, *, plane: PlaneName | None = None, **wanted: Unpack[Wanted]
) -> Clustering:
    """The OA-biclusters of a table, or of one `plane` of triples."""
    exploration = exploration_of(source)
    with stoppable() as progress:
        found = find_primes(exploration, table_of(exploration, plane), wanted, progress)
    return _present(found)


def triclusters(source: Source, **wanted: Unpack[Wanted]) -> Clustering:
    """The OAC-prime triclusters of triples, with exact densities."""
    exploration = exploration_of(source)
    with stoppable() as progress:
        found = find_primes(exploration, triples_of(exploration), wanted, progress)
    return _present(found)


def triconcepts(
    source: Source, *, max_concepts: int = search.LIMIT, **wanted: Unpack[Wanted]
) -> Clustering:
    """The maximal full boxes of triples. With over `max_concepts`, the list is `partial`."""
    context = triples_of(exploration_of(source))
    with stoppable() as progress:
        found = find_triconcepts(context, wanted, max_concepts, progress)
    return _present(found)


def recommend(
    source: Source,
    user: str | int | None = None,
    *,
    top: int = TOP,
    literal: bool = False,
    **filters: Unpack[Filters],
) -> Listing[Advice]:
    """New attributes and conditions for one object, or for all, each with its reason.

    >>> [(advice.kind, advice.suggestion) for advice in recommend("sample", "Leo")]
    [('condition', 'hockeycanada.ca')]
    """
    exploration = exploration_of(source)
    with stoppable() as progress:
        found = find_primes(exploration, exploration.dataset.context, filters, progress)
    return _present(found).recommend(user, top=top, literal=literal)
