"""Shared by the readers' tests."""

from vrviz_engine.readers import ReadOptions


def options_of(args):
    """Reading options from the words of a command line."""
    given, words = {}, iter(args)
    for word in words:
        name = word.removeprefix("--")
        given[name] = name == "quantities" or next(words)
    if "columns" in given:
        given["columns"] = given["columns"].split(",")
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
