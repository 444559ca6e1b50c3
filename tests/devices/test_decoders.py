from pathlib import Path

import pytest
import yaml
from devices import simulators
from devices.rig import Rig

from vrviz.inputs.devices import spacemouse
from vrviz.inputs.devices.gloves import fifth, lucid
from vrviz.inputs.devices.wiimote import reports
from vrviz.inputs.devices.wiimote.aim import bearing

VECTORS = yaml.safe_load(Path(__file__).with_name("vectors.yaml").read_bytes())


def vectors(kind, key="hex"):
    read = bytes.fromhex if key == "hex" else lambda value: value
    cases = [pytest.param(read(v[key]), v["means"], id=v["id"]) for v in VECTORS[kind]]
    return pytest.mark.parametrize(("data", "means"), cases)


def dots(means):
    return tuple(tuple(dot[:2]) for dot in means.get("dots", ()) if dot)


def nunchuk(means):
    return means and (tuple(means["stick"]), means["c"], means["z"])


@vectors("wiimote_input")
def test_wiimote_report(data, means):
    report = reports.decode(data)
    assert report.buttons == set(means["buttons"])
    assert list(report.acceleration or ()) == means.get("accel", [])
    assert report.dots == dots(means)
    if "nunchuk" in means:
        assert report.nunchuk == nunchuk(means["nunchuk"])
    if "battery" in means:
        flags = means["battery_low"], means["extension"], means["ir_on"]
        assert report.reply == (*flags, min(1, means["battery"] / 200))
    elif "report" in means:
        assert report.reply == (means["report"], means["error"])
    elif "address" in means:
        assert report.reply[:2] == (means["address"], means["error"])
        assert means["error"] or report.reply.data.hex(" ") == means["data"]
    else:
        assert report.reply is None


@vectors("ir_basic_block")
def test_infrared_packing(data, means):
    assert reports.decode_dots(data) == dots(means)


@vectors("wiimote_calibration")
def test_accelerometer_calibration(data, means):
    expected = (tuple(means["zero"]), tuple(means["one_g"])) if means["checksum_ok"] else None
    assert reports.decode_gravity(data) == expected


@vectors("nunchuk_data")
def test_nunchuk(data, means):
    assert reports.decode_nunchuk(data) == nunchuk(means)


@vectors("nunchuk_calibration")
def test_nunchuk_calibration(data, means):
    expected = tuple(tuple(means.get(f"{axis}_max_min_centre", ())) for axis in "xy")
    assert reports.decode_travel(data) == (expected if means["checksum_ok"] else None)


@vectors("pointer", "dots")
def test_pointer(data, means):
    found = bearing(*(complex(*dot) for dot in data))
    assert found == pytest.approx((means["u"], means["v"]), abs=1e-4)


def test_wiimote_starts_with_the_documented_requests():
    remote = simulators.Wiimote()
    remote.extension = "0000a4200000"
    Rig(remote).run(1)

    def requests(sent):
        return [report for report in sent if report[0] not in (0x12, 0x15)]

    documented = map(bytes.fromhex, VECTORS["wiimote_output_sequence"][0]["hex_list"])
    assert requests(remote.written) == requests(documented)


@vectors("spacemouse_input")
def test_spacemouse(data, means):
    report = spacemouse.decode(data)
    assert list(report.translation or ()) == means.get("translation", [])
    assert list(report.rotation or ()) == means.get("rotation", [])
    assert (report.buttons or 0) == sum(1 << bit for bit in means.get("button_bits", ()))
    assert (report.battery or 0) * 100 == means.get("battery_percent", 0)


@pytest.mark.parametrize("vector", VECTORS["5dt_input"], ids=lambda vector: vector["id"])
def test_fifth_glove(vector):
    sensors = fifth.decode(bytes.fromhex(vector["hex"]), vector["product_id"])
    assert list(sensors) == vector["means"]["raw"]


@vectors("lucidgloves_line", "text")
def test_lucid_glove(data, means):
    line = lucid.decode(data.encode() + b"\r\n")
    if "rejected" in means:
        assert line is None
    else:
        values = means.get("values") or zip("ABCDEFG", means["curl"] + means["stick"], strict=True)
        assert line == (dict(values), set(means["flags"]))


@pytest.mark.parametrize("line", [b"A1B2C3", b"2C3D4E5J", b"A1B2A1B2C3D4E5", b"1&2&3&4&5", b""])
def test_lucid_lines_cut_short_or_run_together_are_dropped(line):
    assert lucid.decode(line) is None
