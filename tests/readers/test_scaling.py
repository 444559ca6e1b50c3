import numpy as np
import pytest
from readers.reading_helpers import rows_of

from vrviz_engine.errors import InputError
from vrviz_engine.readers import read


@pytest.fixture
def scaled(reading):
    """What each cell of a column called v becomes."""

    def run(cells, args=""):
        lines = [f'g{number},"{cell}"' for number, cell in enumerate(cells)]
        dataset = reading("\n".join(["name,v", *lines]), args)
        return ["|".join(row) for row in rows_of(dataset).values()]

    return run


@pytest.mark.parametrize(
    ("cells", "args", "expected"),
    [
        (["yes", "No", ""], "", ["v", "", ""]),
        (["１", "0", "Ｘ"], "", ["v", "", "v"]),
        (["y", "n", "?"], "", ["v=yes", "v=no", ""]),
        (["1", "0", "9"], "--missing 9", ["v=yes", "v=no", ""]),
        (["f", "m", "f"], "", ["v=f", "v=m", "v=f"]),
        (["red", "NA", "none", ""], "", ["v=red", "", "v=none", ""]),
        (["DE", "NA", "?"], "--missing ?", ["v=DE", "v=NA", ""]),
        (["2", "2.0", "0", "-", "1e1"], "", ["v=2", "v=2", "v=0", "", "v=10"]),
        (["007", "7", "12"], "", ["v=007", "v=7", "v=12"]),
        (["1,234", "950"], "", ["v=1234", "v=950"]),
        (["4.9", "5", "20", "NA"], "--cut v=20,5", ["v<5", "5≤v<20", "v≥20", ""]),
        (["3 kg", "8 kg"], "--cut v=5", ["v<5", "v≥5"]),
        (["3", "0", "-1", ""], "--quantities", ["v", "", "", ""]),
        (["b; a", "a", ""], "--split v", ["a|b", "a", ""]),
        (["['a', 'b']", "[]"], "--split v", ["a|b", ""]),
    ],
)
def test_scale(scaled, cells, args, expected):
    assert scaled(cells, args) == expected


def test_twelve_values_stay_and_thirteen_are_cut(scaled):
    assert scaled(range(2, 14)) == [f"v={value}" for value in range(2, 14)]
    assert scaled(range(2, 15)) == ["v<5"] * 3 + ["5≤v<8"] * 3 + ["8≤v<11"] * 3 + ["v≥11"] * 4


@pytest.mark.parametrize("seed", range(10))
def test_bins_are_numpys_quartiles(scaled, seed):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(0, 50, rng.integers(20, 200)).round(1)
    a, b, c = (f"{q + 0.0:g}" for q in np.quantile(numbers, [0.25, 0.5, 0.75], method="higher"))
    names = [f"v<{a}", f"{a}≤v<{b}", f"{b}≤v<{c}", f"v≥{c}"]
    assert scaled(numbers) == [names[at] for at in np.digitize(numbers, np.float64([a, b, c]))]


@pytest.mark.parametrize(
    ("cells", "args", "message"),
    [
        ([*range(30), "about 7"], "", "line 32: 'about 7' is not a number.*--missing"),
        (["3", "deep"], "--cut v=5", "line 3: 'deep' is not a number"),
        (["a,b", "a", "b,c,a"], "", "look like lists.*--split"),
    ],
)
def test_refusal(scaled, cells, args, message):
    with pytest.raises(InputError, match=message):
        scaled(cells, args)


def test_a_mark_that_could_be_decimal_or_thousands_is_not_guessed(reading):
    with pytest.raises(InputError, match=r"line 2: '1\.234' in 'v' could have a decimal"):
        reading("name;v\ng;1.234\nh;950\n")


def test_many_dates_are_cut_at_quartiles(tmp_path):
    rows = [f"person {day},2024-03-{day:02}" for day in range(20, 0, -1)]
    (tmp_path / "staff.csv").write_text("\n".join(["name,hired", *rows]))
    context = read(tmp_path / "staff.csv").context
    assert list(context.attributes) == [
        "hired<2024-03-06",
        "2024-03-06≤hired<2024-03-11",
        "2024-03-11≤hired<2024-03-16",
        "hired≥2024-03-16",
    ]
    assert context.items.tolist() == [3] * 5 + [2] * 5 + [1] * 5 + [0] * 5
