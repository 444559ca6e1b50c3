"""Shared by the readers' tests."""

from pathlib import Path

from vrviz_engine.readers import ReadOptions

CASES = Path(__file__).with_name("cases")
_FLAGS = {"--quantities": ("quantities", True), "--header": ("header", True)}
_FLAGS["--no-header"] = ("header", False)


def options_of(args):
    """Reading options from the words of a command line."""
    given, words = {}, iter(args)
    for word in words:
        name, value = _FLAGS.get(word) or (word.removeprefix("--"), next(words))
        given[name] = value.split(",") if name == "columns" else value
    return ReadOptions(**given)


def shape(dataset):
    return [*map(len, dataset.context.axes), dataset.context.incidences]


def rows_of(dataset):
    """Each object with the names of its attributes, in order."""
    context = dataset.context
    return {
        name: [context.attributes[m] for m in context.row(g)]
        for g, name in enumerate(context.objects)
    }


def content_of(dataset):
    """The layout, the names and the crosses, to compare two readings by."""
    context = dataset.context
    crosses = context.triples.tolist() if len(context.axes) == 3 else rows_of(dataset)
    return dataset.reading.layout, [list(axis) for axis in context.axes], crosses
