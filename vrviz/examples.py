"""The data sets that come with vrviz."""

from dataclasses import dataclass
from pathlib import Path

from vrviz import resources
from vrviz_engine.errors import InputError


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    credit: str
    path: Path


_FOLDER = resources.data("assets") / "examples"

EXAMPLES = {
    "zoo": Example(
        "Zoo",
        "101 animals and their traits",
        "Richard Forsyth, UCI Machine Learning Repository (CC BY 4.0)",
        _FOLDER / "zoo.cxt",
    ),
    "votes": Example(
        "House votes",
        "How the 435 US representatives voted on 16 issues in 1984",
        "Jeff Schlimmer, UCI Machine Learning Repository (CC BY 4.0)",
        _FOLDER / "votes.cxt",
    ),
    "paper": Example(
        "The paper's example",
        "The 7 × 7 table on which OPTCOVER is explained",
        "Mouakher and Ben Yahia",
        _FOLDER / "paper.cxt",
    ),
    "nations": Example(
        "Nations",
        "Triples: 55 kinds of relation among 14 nations",
        "R. J. Rummel's Dimensionality of Nations project, as PyKEEN ships it (MIT)",
        _FOLDER / "nations.tsv",
    ),
    "sample": Example(
        "The tricluster paper's sample",
        "Triples: the 11 bookmarks on which triclusters are explained",
        "Kashnitsky",
        _FOLDER / "sample.tsv",
    ),
    "folksonomy": Example(
        "Synthetic folksonomy",
        "Triples: 20 made-up users put 20 tags on 200 pages, in five planted groups",
        "Synthetic, generated for vrviz (MIT)",
        _FOLDER / "folksonomy.tsv",
    ),
}


def resolve(name_or_path: str | Path) -> Path:
    """The file that a person means. An existing file wins over an example of the same name."""
    path = Path(name_or_path)
    try:
        path = path.expanduser()
        # Not is_file: a pipe can be read too.
        if path.exists() and not path.is_dir():
            return path
        cause = "this is a folder" if path.is_dir() else "there is no such file"
    except (OSError, RuntimeError) as error:
        cause = f"it cannot be reached ({getattr(error, 'strerror', error)})"
    if example := EXAMPLES.get(str(name_or_path).lower()):
        return example.path
    raise InputError(
        f"{name_or_path}: {cause}. Give a file's path, or an example: {', '.join(EXAMPLES)}."
    )
