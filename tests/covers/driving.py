"""Between the oracle's plain sets and the engine."""

from covers.oracle import Truth

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Context
from vrviz_engine.readers import read
from vrviz_engine.session.ledger import read_bits
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Settings


def context_of(truth):
    objects, attributes = (list(map(str, range(n))) for n in (len(truth.rows), truth.width))
    couples = sorted(truth.couples)
    return Context.from_couples(
        objects, attributes, [g for g, _ in couples], [m for _, m in couples]
    )


def truth_of(context):
    rows = [context.row(g).tolist() for g in range(len(context.objects))]
    return Truth(rows, len(context.attributes))


def load(path):
    return read(path).context


def begin(data, lanes=0, **settings):
    context = context_of(data) if isinstance(data, Truth) else data
    return Session(ConceptGround(context), Settings(**settings), lanes=lanes)


def name(box):
    return tuple(box.members(1).tolist())


def names(candidates):
    return [name(candidate.box) for candidate in candidates]


def cover_of(snapshot):
    return names(member.candidate for member in snapshot.members())


def uncovered_of(truth, session, snapshot):
    flags = read_bits(snapshot.uncovered, session.ground.addresses)
    return {couple for couple, flag in zip(sorted(truth.couples), flags, strict=True) if flag}


def covered_by(truth, snapshot):
    """The cells of the cover, each member of which must be a concept."""
    cells = set()
    for member in snapshot.members():
        extent, intent = (part.tolist() for part in member.candidate.box.sets)
        assert truth.is_concept(extent, intent)
        assert member.candidate.box.sizes == (len(extent), len(intent))
        before = len(cells)
        cells |= truth.cells(intent)
        assert member.new == len(cells) - before
    return cells


def state(snapshot):
    """All that a snapshot shows of the present, in a form that compares by value."""
    return (
        snapshot.step,
        snapshot.status,
        snapshot.lane,
        snapshot.past,
        snapshot.more,
        snapshot.covered,
        snapshot.skipped,
        snapshot.bound,
        snapshot.members(),
        snapshot.verdicts(),
        snapshot.uncovered.tolist(),
    )
