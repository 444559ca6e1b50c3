from vrviz.cli import run


def test_force_does_not_replace_the_data(tmp_path, capsys):
    path, data = tmp_path / "pets.csv", "name,wings,fins\nbat,1,0\ncod,0,1\n"
    path.write_text(data)
    assert run(["export", str(path), "--to", str(path), "--force"]) == 2
    assert path.read_text() == data and "the data itself" in capsys.readouterr().err
