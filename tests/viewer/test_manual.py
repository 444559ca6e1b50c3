from pathlib import Path

from vrviz.actions import Action
from vrviz.inputs.desktop import Desktop


def key_table():
    keys = Desktop(None)
    return "\n".join(f"| {a.caption} | `{a}` | {keys.hint('keyboard', a)} |" for a in Action)


def test_the_manual_lists_every_action_with_its_key():
    manual = (Path(__file__).parents[2] / "docs" / "viewer.md").read_text("utf-8")
    assert key_table() in manual, f"its table should read:\n{key_table()}"
