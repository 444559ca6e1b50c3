"""`vrviz info`: how a file is read."""

import math

from vrviz.cli.options import File, Output, Reading
from vrviz.cli.output import Column
from vrviz.cli.registry import command
from vrviz.cli.work import open_data, working

_FIRST = 12


@command
def info(file: File, reading: Reading, output: Output) -> None:
    """Show how a file is read: its objects, attributes and crosses."""
    with working() as progress:
        from vrviz_engine.clipping import clip
        from vrviz_engine.context import AXES

        dataset = open_data(file, reading, progress)
    context = dataset.context
    axes = dict(zip(AXES, context.axes, strict=False))
    density = context.incidences / math.prod(map(len, context.axes))
    if output.json:
        output.print(
            {
                "layout": dataset.reading.layout,
                **{axis: list(names[: output.limit]) for axis, names in axes.items()},
                "shape": [len(names) for names in context.axes],
                "incidences": context.incidences,
                "density": density,
                "reading": dataset.reading.summary,
            }
        )
        return
    first = _FIRST if output.limit is None else output.limit
    lines = [
        f"{len(names):,} {axis}: {', '.join([*names[:first], *['…'] * (len(names) > first)])}"
        for axis, names in axes.items()
    ]
    unit = "triples" if len(axes) == 3 else "crosses"
    lines.append(f"{context.incidences:,} {unit}, {100 * density:.3g}% of all cells")
    uses = [use for use in dataset.reading.columns if use.role != "items"]
    output.print(
        {},
        rows=({"column": clip(use.name, 48), "read as": str(use)} for use in uses),
        columns=[Column(title, title) for title in ("column", "read as")],
        count=len(uses),
        summary="\n".join(lines),
    )
