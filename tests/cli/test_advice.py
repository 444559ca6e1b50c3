"""Where a result may not be what was meant, the command says so, and its advice works."""

import shlex

GRANTS = "user,right,system\nann,read,CRM\nann,read,SAP\nbob,read,SAP\n"


def test_roles_of_triples_leave_the_systems_out_only_when_asked(vrviz, tmp_path):
    (data := tmp_path / "grants.csv").write_text(GRANTS)
    merged = vrviz("export", data, "--what", "roles", "--to", tmp_path / "merged.csv")
    assert merged.status == 2 and "ignores the conditions" in merged.err
    assert not list(tmp_path.glob("merged*"))
    plane = "--plane", "objects,attributes"
    asked = vrviz("export", data, *plane, "--what", "roles", "--to", tmp_path / "merged.csv")
    assert asked.status == 0 and "ignore the other" in asked.err and "Checked" not in asked.err

    advice = shlex.split(merged.err.partition("read the data with ")[2].partition(". For")[0])
    kept = vrviz("export", data, *advice, "--what", "roles", "--to", tmp_path / "kept.csv")
    assert "Checked against the input" in kept.err
    assert "CRM: read" in (tmp_path / "kept-roles.csv").read_text()


def test_a_figure_says_which_letters_no_font_has(vrviz, tmp_path):
    (data := tmp_path / "thai.csv").write_text("name,ข้าว,茶\nZoë,X,\nИван,X,X\n", "utf-8")
    assert "Thai letters" in vrviz("export", data, "--to", tmp_path / "a.svg").err
    assert "letters" not in vrviz("export", data, "--to", tmp_path / "a.csv").err
    assert "letters" not in vrviz("export", data, "--drop", "2", "--to", tmp_path / "b.svg").err


def test_a_figure_takes_the_font_setting(vrviz, tmp_path, monkeypatch):
    monkeypatch.setenv("VRVIZ_CONFIG", str(tmp_path))
    (tmp_path / "viewer.yaml").write_text(f"font: {tmp_path / 'viewer.yaml'}")
    outcome = vrviz("export", "paper", "--to", tmp_path / "a.png")
    assert (outcome.status, "is not a TTF or OTF font" in outcome.err) == (2, True)


def test_a_finished_cover_is_not_passed_off_as_another_strategys(vrviz, tmp_path):
    vrviz("export", "paper", "--to", saved := tmp_path / "all.vrviz")
    assert "nothing to do" in vrviz("cover", saved, "--strategy", "minimum").err
    vrviz("export", "paper", "--max-concepts", 2, "--to", saved := tmp_path / "two.vrviz")
    outcome = vrviz("cover", saved, "--strategy", "minimum", "--max-concepts", 20)
    assert "cover all" in outcome.out and "nothing to do" not in outcome.err
