"""Monado on an X server of its own, and a wearer who is steered through its remote driver."""

import json
import math
import os
import socket
import struct
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from conftest import require
from PIL import ImageGrab
from scipy.spatial.transform import Rotation
from viewer.windows import wait_for, x_server

PLACE = Path(__file__).parents[2] / ".tools" / "monado"
PACKET = 376
#: The compositor shows each eye through these half-angles, whatever field it was drawn with.
SHOWN = np.tan([0.7418, 0.7788])
#: Left, right, up and down, for the left eye; the right eye's is its mirror image.
FIELD = (-0.95, 0.70, 0.72, -0.90)
APART = 0.064
_OFFSETS = {"left": 136, "right": 256}
_FLOATS = {"curls": 52, "trigger": 72, "grip": 76, "stick": 84}
_FLAGS = {"tracked": 104, "active": 105, "a": 108, "b": 110, "click": 114}


@contextmanager
def monado(scale=50):
    """Gives the service's process, and the environment for a program that is to use it."""
    require((PLACE / "built").exists(), "needs Monado, which scripts/build-monado builds")
    with x_server("1920x1200") as display, tempfile.TemporaryDirectory() as folder:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        remote = {"active": "remote", "remote": {"version": 0, "port": port, "view_count": 2}}
        Path(folder, "monado").mkdir()
        Path(folder, "monado", "config_v0.json").write_text(json.dumps(remote))
        environment = os.environ | {
            "DISPLAY": display,
            "XDG_RUNTIME_DIR": folder,
            "XDG_CONFIG_HOME": folder,
            "XR_RUNTIME_JSON": str(PLACE / "build" / "openxr_monado-dev.json"),
            "XRT_NO_STDIN": "1",
            "XRT_COMPOSITOR_FORCE_XCB": "1",
            "XRT_COMPOSITOR_SCALE_PERCENTAGE": str(scale),
            "OXR_NO_PRINTING": "1",
            "SDL_AUDIODRIVER": "dummy",
            "WEARER_PORT": str(port),
        }
        program, log = PLACE / "build/src/xrt/targets/service/monado-service", Path(folder, "log")
        with (
            log.open("w") as stream,
            subprocess.Popen(program, env=environment, stdout=stream, stderr=stream) as service,
        ):

            def ready():
                assert service.poll() is None, log.read_text()
                return Path(folder, "monado_comp_ipc").exists() and _listens(port)

            try:
                wait_for(ready, "Monado start")
                yield service, environment | {"MONADO_PID": str(service.pid)}
            finally:
                service.kill()


def _listens(port):
    """On loopback, and nowhere else."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    found = [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"]
    assert found in ([], [f"0100007F:{port:04X}"])
    return found


def turned(left=0.0, up=0.0, roll=0.0):
    """By degrees, in a room whose y is forwards and whose z is up."""
    return Rotation.from_euler("ZXY", (left, up, roll), degrees=True)


def towards(direction):
    x, y, z = direction
    return turned(math.degrees(math.atan2(-x, y)), math.degrees(math.atan2(z, math.hypot(x, y))))


class Wearer:
    def __init__(self, environment=os.environ):
        self._environment = environment
        self._link = socket.create_connection(("127.0.0.1", int(environment["WEARER_PORT"])))
        self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._packet = bytearray(self._link.recv(2 * PACKET, socket.MSG_WAITALL)[:PACKET])
        left, right, up, down = FIELD
        for offset, field, side in ((8, FIELD, -1), (56, (-right, -left, up, down), 1)):
            struct.pack_into(
                "<11f", self._packet, offset, *field, 0, 0, 0, 1, side * APART / 2, 0, 0
            )
        self._packet[132] = 1
        self.hands = {}
        self.rest()

    def rest(self):
        self.look()
        for side, x in (("left", -0.2), ("right", 0.2)):
            self.reach(side, (x, 0.35, 1.2), turned(0, 80))
            self.set(side, active=1, tracked=1, trigger=0, grip=0, stick=(0, 0), a=0, b=0, click=0)

    def look(self, place=(0, 0, 1.6), rotation=None):
        self.head = np.array(place), rotation or turned()
        self._pose(104, *self.head)

    def reach(self, side, place, rotation=None):
        self.hands[side] = np.array(place)
        self._pose(_OFFSETS[side], place, rotation or turned())

    def set(self, side, **controls):
        for name, value in controls.items():
            if name in _FLAGS:
                self._packet[_OFFSETS[side] + _FLAGS[name]] = value
            else:
                values = np.atleast_1d(value)
                at = _OFFSETS[side] + _FLOATS[name]
                struct.pack_into(f"<{len(values)}f", self._packet, at, *values)
        self._link.sendall(self._packet)

    def _pose(self, offset, place, rotation):
        (x, y, z, w), (right, ahead, up) = rotation.as_quat(), place
        struct.pack_into("<7f", self._packet, offset, x, z, -y, w, right, up, -ahead)
        self._link.sendall(self._packet)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True).stdout

    def sees(self):
        """The compositor's picture for each eye."""
        window = self.xdotool("search", "--name", "^Monado$").split()[0]
        self.xdotool("windowmove", "--sync", window, 0, 660, "windowraise", window)
        picture = ImageGrab.grab((0, 660, 960, 1200), xdisplay=self._environment["DISPLAY"])
        return np.split(np.asarray(picture).astype(int), 2, axis=1)

    def pixels(self, point):
        """Where a point of the room belongs in each of those pictures."""
        x, ahead, up = self.head[1].inv().apply(point - self.head[0])
        tangents = np.array([[x + APART / 2, -up], [x - APART / 2, -up]]) / ahead
        return (tangents / SHOWN + 1) * (240, 270)

    def close(self):
        self._link.close()
