"""The walkthroughs print what their page says."""

import re
import shlex
import shutil
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "walkthroughs.md"


def test_walkthroughs(vrviz, public_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "baskets/groceries.csv", "roles/firewall1.txt":
        shutil.copy(public_data / name, tmp_path)
    page = PAGE.read_text("utf-8")
    steps = re.findall(r"^\$ (\w+) ([^\n]*)\n(.*?)(?=^\$ |^```)", page, re.DOTALL | re.MULTILINE)
    assert len(steps) == page.count("\n$ ")
    for program, line, shown in steps:
        if program == "cat":
            assert Path(line).read_text("utf-8") == shown
        else:
            outcome = vrviz(*shlex.split(line))
            assert (outcome.status, outcome.out) == (0, shown or outcome.out)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "Operator" in Path("fw.html").read_text("utf-8")
