"""All of a person's work on one data set: what is saved, journalled and exported."""

from dataclasses import dataclass
from enum import StrEnum

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Context
from vrviz_engine.errors import InputError
from vrviz_engine.readers import Dataset
from vrviz_engine.session.boxes import Box, Ground
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Settings

#: The axes that are a table's rows and columns.
Plane = tuple[int, int]
PLANES: tuple[Plane, ...] = ((0, 1), (0, 2), (1, 2))


class Kind(StrEnum):
    CONCEPTS = "concepts"
    TRICLUSTERS = "triclusters"


@dataclass(frozen=True, slots=True)
class Subject:
    """What one session covers: a plane with concepts, or all the triples with triclusters."""

    kind: Kind = Kind.CONCEPTS
    plane: Plane = (0, 1)


TABLE = Subject()
TRICLUSTERS = Subject(Kind.TRICLUSTERS)


@dataclass(frozen=True, slots=True)
class Note:
    """What a person calls a box, and has to say about it."""

    name: str = ""
    text: str = ""


class Exploration:
    """Each subject keeps its own session, so that switching loses nothing. Use from one thread."""

    def __init__(self, dataset: Dataset, settings: Settings | None = None, lanes: int = 0) -> None:
        self.dataset = dataset
        #: What a session that is not yet begun starts with.
        self.settings = settings or Settings()
        self.lanes = lanes
        self.subject = TABLE
        self.sessions: dict[Subject, Session] = {}
        self.notes: dict[tuple[Subject, Box], Note] = {}
        #: The viewer's own state, such as its camera. The engine only keeps it.
        self.view: dict[str, list[float]] = {}
        self._grounds: dict[Subject, Ground] = {}

    def ground(self, subject: Subject) -> Ground:
        if subject not in self._grounds:
            self._grounds[subject] = self._lay(subject)
        return self._grounds[subject]

    def session(self, subject: Subject | None = None) -> Session:
        """The session of `subject`, by default the one in hand; begun on first use."""
        subject = subject or self.subject
        if subject not in self.sessions:
            self.sessions[subject] = Session(self.ground(subject), self.settings, lanes=self.lanes)
        return self.sessions[subject]

    def _lay(self, subject: Subject) -> Ground:
        context = self.dataset.context
        if isinstance(context, Context):
            if subject != TABLE:
                raise InputError(
                    f"{self.dataset.name} is a table: planes and triclusters need triples"
                )
            return ConceptGround(context)
        if subject == TRICLUSTERS:
            from vrviz_engine.triadic.ground import TriclusterGround

            return TriclusterGround(context)
        if subject.kind is not Kind.CONCEPTS or subject.plane not in PLANES:
            raise InputError(f"there is no plane {subject.plane} of {subject.kind}")
        return ConceptGround(context.plane(*subject.plane))
