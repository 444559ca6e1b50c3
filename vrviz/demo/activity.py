"""Tell a person from a sensor that trembles, or a mouse on a table that is knocked."""

import math
from collections.abc import Sequence

from vrviz.inputs.events import Aim, Button, Event, Hand, Hold, Motion, Pan, Point, Presence

#: How far each must travel within `WINDOW` seconds: in screens, in metres and radians, in curls.
REACH = {Point: 0.02, Aim: 0.06, Hand: 0.4}
WINDOW = 2.0
#: A stick that rests on the edge of its dead zone flickers between nothing and next to nothing.
CRAWL = 0.05


class Activity:
    def __init__(self) -> None:
        #: Where each pointer or hand was at the start of its window, and when that was.
        self._anchors: dict[str, dict[type, tuple[Sequence[float], float]]] = {}

    def counts(self, event: Event, now: float) -> bool:
        match event:
            case Point(place=place):
                return place is not None and self._travelled(event, place, now)
            case Aim(origin=origin, direction=direction):
                return self._travelled(event, (*origin, *direction), now)
            case Hand(curls=curls):
                return self._travelled(event, curls, now)
            case Motion(speeds=speeds):
                return any(abs(speed) > CRAWL for speed in speeds.values())
            case Pan(by=by):
                return any(by)
            case Button(down=down):
                return down
            case Hold(fraction=fraction):
                return fraction > 0
            case Presence():
                self._anchors.pop(event.source, None)
                return False
        return True

    def _travelled(self, event: Point | Aim | Hand, place: Sequence[float], now: float) -> bool:
        own, kind = self._anchors.setdefault(event.source, {}), type(event)
        anchor, since = own.setdefault(kind, (place, now))
        far = math.dist(anchor, place) > REACH[kind]
        if far or now - since > WINDOW:
            own[kind] = place, now
        return far
