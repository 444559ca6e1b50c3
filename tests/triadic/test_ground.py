import numpy as np
import pytest
from triadic.oracles import cells, density, plain, prime, random_case

from vrviz.examples import resolve
from vrviz_engine.errors import CommandError, InputError
from vrviz_engine.readers import ReadOptions, read
from vrviz_engine.session import commands
from vrviz_engine.session.session import Session
from vrviz_engine.session.snapshot import Status
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.ground import TriclusterGround
from vrviz_engine.triadic.triconcepts import triconcepts


@pytest.fixture(scope="module")
def sample():
    return TriclusterGround(read(resolve("sample"), ReadOptions()).context)


@pytest.mark.parametrize("seed", range(40))
def test_each_iteration_offers_the_kept_triclusters_of_the_next_triple(seed):
    context, data = random_case(seed, longest=5)
    ground, random = TriclusterGround(context), np.random.default_rng(seed)
    order = "rows" if seed % 2 else "support"
    settings = Settings(min_density=seed % 4 * 0.3, merge=0.4 * (seed % 5 == 0), order=order)
    offered = [plain(ground.clusters[index]) for index in keep(ground.clusters, settings)]
    inside = {box: cells(box) & data for box in offered}
    triples = sorted(data)
    if order == "support":
        triples.sort(key=lambda t: -len(cells(prime(t, data)) & data))
    session, uncovered, skipped = Session(ground, settings, candidates=3), set(data), set()
    snapshot = session.snapshot()
    while waiting := [
        t for t in triples if t in uncovered - skipped and any(t in inside[b] for b in offered)
    ]:
        lane, element = snapshot.lane, waiting[0]
        rated = [
            (box, float(density(box, data)), len(inside[box] & uncovered))
            for box in offered
            if element in inside[box]
        ]
        rated.sort(key=lambda row: (-row[1], -row[2]))
        assert (lane.element, lane.threshold) == (element, settings.min_density)
        assert [(plain(c.box), c.pertinence, c.new) for c in lane.candidates] == rated[:3]
        box, draw = lane.candidates[random.integers(len(lane.candidates))].box, random.random()
        if draw < 0.5:
            snapshot = session.apply(commands.Accept(box))
            uncovered -= inside[plain(box)]
        elif draw < 0.9:
            snapshot = session.apply(commands.Reject(box))
            offered.remove(plain(box))
        else:
            snapshot = session.apply(commands.Skip())
            skipped.add(element)
        assert snapshot.covered == len(data - uncovered)
    assert snapshot.status is (Status.EXHAUSTED if uncovered else Status.COMPLETE)


def test_going_back_offers_a_rejected_tricluster_again():
    context = read(resolve("nations"), ReadOptions()).context
    session = Session(TriclusterGround(context))
    first = session.snapshot().lane.candidates[0].box
    assert session.apply(commands.Reject()).lane.candidates[0].box != first
    session.apply(commands.Back())
    assert session.apply(commands.Show(50)).lane.candidates[0].box == first
    end = session.apply(commands.RunToEnd())
    assert end.status is Status.COMPLETE
    covered = set().union(*(cells(plain(member.candidate.box)) for member in end.members()))
    assert covered >= set(map(tuple, context.triples.tolist()))


def test_decisions_are_verdicts_and_any_box_can_be_judged(sample):
    session = Session(sample)
    rejected = session.snapshot().lane.candidates[0].box
    accepted = session.apply(commands.Reject()).lane.candidates[0].box
    session.apply(commands.Accept())
    whole = sample.box([range(3), range(2), range(4)])
    assert whole.density == 11 / 24
    verdicts = session.apply(commands.Judge(whole, True)).verdicts()
    assert verdicts == {whole: True, accepted: True, rejected: False}


def test_a_box_made_from_saved_sets_is_the_same_box(sample):
    for box in (*sample.clusters, *triconcepts(sample.context)):
        again = sample.box(plain(box))
        assert (again, again.count) == (box, box.count)


@pytest.mark.parametrize(
    "objects", [[], [3], [-1], [1, 0], [0, 0], [0.5], ["0"], [[0]], [2**40], [2**70], [True]]
)
def test_ill_formed_boxes_are_refused(sample, objects):
    with pytest.raises(InputError, match="objects must be one or more ascending positions"):
        sample.box([objects, [0], [0]])


def test_two_sets_or_attributes_alone_make_no_tricluster(sample):
    with pytest.raises(InputError, match="three sets"):
        sample.box([[0], [0]])
    with pytest.raises(CommandError, match="cell's list"):
        Session(sample).apply(commands.Propose((0,)))
