"""One board, and what the person is looking at on it."""

from dataclasses import replace
from functools import partial

from vrviz.model.advice import Advice
from vrviz.model.charts import Charts
from vrviz.model.clusters import ClusterMap
from vrviz.model.cover import Cover, cover_of
from vrviz.model.facts import Facts, gather
from vrviz.model.floor import Floor
from vrviz.model.jobs import Derived, Jobs
from vrviz.model.keeper import Shown
from vrviz.model.targets import LOOSE, Bar, Cell, Cone, Target
from vrviz.model.voxels import Voxels, voxels_of
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.errors import CommandError
from vrviz_engine.exploration import TRICLUSTERS, Note, Subject
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.snapshot import Lane, Snapshot, Status
from vrviz_engine.triadic.clusters import Cluster


class Study:
    def __init__(self, shown: Shown, jobs: Jobs) -> None:
        self.shown, self.board, self.snapshot = shown, shown.board, shown.snapshot
        self.floor = Floor(self.board, jobs)
        self.charts = Charts(self.board, jobs)
        self.map = ClusterMap(self.board, jobs)
        self.advice = Advice(self.board, jobs)
        self.cover = Derived[Cover](jobs)
        self.facts = Derived[Facts](jobs)
        self.voxels = Derived[Voxels](jobs)
        #: The boxes on show that hold the cell under the pointer.
        self.holders = Derived[frozenset[Box]](jobs)
        #: What the attributes chosen for a proposal close to, or why they close to nothing.
        self.closure = Derived[Concept | str](jobs)
        self.selected: Target | None = None
        self.hovered: Target | None = None
        #: The attributes chosen so far, while a concept is being proposed.
        self.proposal: tuple[int, ...] | None = None
        #: The front lane, then the past ones, nearest first.
        self.lanes: tuple[Lane, ...] = ()
        #: Whether the cones are put away, while an exhibit talks of something else.
        self.bare = False
        #: The cone that decisions act on: the last one selected, else the recommended one.
        self.cone: Cone | None = None
        #: That cone, if it was selected.
        self.picked: Cone | None = None
        self.update(shown)

    @property
    def latest(self) -> Snapshot:
        """`snapshot`, or during a run a later one."""
        return self.shown.snapshot

    @property
    def finished(self) -> bool:
        return self.snapshot.status is not Status.OPEN

    @property
    def focus(self) -> Target | None:
        return self.selected or self.cone

    @property
    def pointed(self) -> Cell | None:
        target = self.hovered or self.selected
        return target if isinstance(target, Cell) else None

    @property
    def element(self) -> Cell | None:
        """Where this iteration's cross or triple lies on the floor."""
        element = self.snapshot.lane.element
        if element is None or self.finished:
            return None
        return Cell(*(element if len(element) == 2 else (element[a] for a in self.board.plane)))

    @property
    def size(self) -> int:
        """How many boxes the cover has; pruning, if it is on, takes a moment to count."""
        cover, snapshot = self.cover.value, self.latest
        return len(cover.members if cover and cover.snapshot is snapshot else snapshot.acceptances)

    def select(self, target: Target | None) -> None:
        self.selected = target
        if target is None or isinstance(target, Cone):
            self.picked = target
        self._choose()

    def toggle_attribute(self, attribute: int) -> None:
        self.proposal = tuple(sorted({*(self.proposal or ())} ^ {attribute}))

    def lane_of(self, cone: Cone) -> Lane | None:
        return next((lane for lane in self.lanes if lane.iteration == cone.iteration), None)

    def is_concept(self, box: Box) -> bool:
        return isinstance(box, Concept)

    def return_step(self, cone: Cone) -> int | None:
        """The step at which a past cone's iteration can be decided afresh."""
        if cone.iteration == LOOSE and (cover := self.cover.value):
            return next((own.step for own in cover.cones if own.box == cone.box), None)
        return None if cone.iteration == self.snapshot.lane.iteration else cone.step

    def owner(self, box: Box) -> Subject:
        """Whose notes a box is among."""
        return TRICLUSTERS if len(box.sizes) == 3 else self.board.subject

    def note(self, box: Box) -> Note:
        return self.shown.notes.get((self.owner(box), box)) or Note()

    def withdraw(self, patience: float) -> bool:
        """Take back the request for whatever has taken longer than `patience`, if anything has."""
        clusters = self.map
        if slow := [own for own in (clusters.all, clusters.kept) if own.slower_than(patience)]:
            self.floor.as_map, clusters.asked, self.advice.user = False, None, None
            slow[0].drop()
        elif clusters.listed.slower_than(patience):
            clusters.listed.interrupt()
        elif self.charts.found.slower_than(patience):
            self.charts.clear()
        else:
            return False
        return True

    def update(self, shown: Shown) -> None:
        # A run is too quick for cones to follow: only the floor and the count keep up with it.
        board, snapshot = self.board, self.snapshot if shown.passing else shown.snapshot
        if snapshot.step != self.snapshot.step:
            self._move_on()
        self.shown, self.snapshot = shown, snapshot
        self.cover.want(snapshot, lambda _: cover_of(snapshot))
        cover = self.cover.value
        front = (
            cover.best if self.finished and cover and cover.snapshot is snapshot else snapshot.lane
        )
        self.lanes = (front, *snapshot.past)
        if self.bare:
            self.lanes = (replace(front, candidates=(), rejected=()),)
        self._choose()

        self.map.update(snapshot.settings, self.floor.as_map or self.advice.user is not None)
        if self.map.highlight and (listed := self.map.listed.fresh):
            self.map.highlight = False
            if (index := listed.biggest()) is not None:
                self.select(Cone(LOOSE, listed.clusters[index]))
        self.advice.update(self.map.kept.value, shown.judged)
        self.floor.update(self.latest, self.map.kept.value)
        self.charts.update(cover.boxes if cover else ())
        if (focus := self.focus) is None:
            self.facts.drop()
        else:
            cones = cover.cones if cover and isinstance(focus, Cell) else ()
            key = focus, snapshot, cover if cones else None
            self.facts.want(key, lambda _: gather(board, snapshot, cones, focus))
        if self.cone and isinstance(box := self.cone.box, Cluster) and len(box.sizes) == 3:
            self.voxels.want(box, lambda _: voxels_of(board, box))
        else:
            self.voxels.drop()
        if (cell := self.pointed) is None:
            self.holders.drop()
        else:
            self.holders.want(
                (cell, snapshot, front is snapshot.lane), partial(self._hold, cell, self.lanes)
            )
        if self.proposal:
            self.closure.want(self.proposal, partial(self._close, self.proposal))
        else:
            self.closure.drop()

    def _move_on(self) -> None:
        """After a decision, the recommended cone leads again; a listed cluster stays chosen."""
        if self.picked and isinstance(self.picked.box, Cluster) and not self.lane_of(self.picked):
            return
        self.picked = None
        if not isinstance(self.selected, Cell):
            self.selected = None
        if isinstance(self.hovered, Cone | Bar):
            self.hovered = None

    def _choose(self) -> None:
        front = self.lanes[0]
        first = Cone(front.iteration, front.candidates[0].box) if front.candidates else None
        self.cone = self.picked or (None if self.finished else first)

    def _hold(self, cell: Cell, lanes: tuple[Lane, ...], _: object) -> frozenset[Box]:
        boxes = {candidate.box for lane in lanes for candidate in lane.candidates}
        return frozenset(box for box in boxes if self.board.holds(box, cell.row, cell.column))

    def _close(self, attributes: tuple[int, ...], _: object) -> Concept | str:
        try:
            return self.board.table.close(attributes)
        except CommandError as refusal:
            return str(refusal)
