"""Seeded tables and triples of several shapes, in every format that vrviz reads."""

import gzip
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

import vrviz

#: At the usual size, the crosses drawn: half in planted blocks, half as noise.
CROSSES = 10_000
#: For a table and for triples, the length of each axis; a negative one grows with the size.
SHAPES = {
    "tall": ((-1250, 50), (-1000, 30, 10)),
    "wide": ((50, -1250), (30, -1000, 10)),
    "dense": ((-225, 50), (-40, 25, 12)),
    "sparse": ((-2000, -1000), (-1000, -1000, -250)),
    "skewed": ((-1250, 3000), (-500, 3000, 1000)),
    "duplicates": ((-1250, 50), (-1000, 30, 10)),
}
#: Inputs that spell out every cell are left out above this many.
MOST_CELLS = 3_000_000
_KINDS_OF_ROW = 80


def crosses(shape: str, rank: int, size: float, seed: int) -> np.ndarray:
    """Distinct rows of `rank` positions, sorted, with no position unused."""
    random = np.random.default_rng([seed, rank, list(SHAPES).index(shape)])
    lengths = [n if n > 0 else max(int(-n * size), 8) for n in SHAPES[shape][rank - 2]]
    objects, count = lengths[0], int(CROSSES * size)
    if shape == "duplicates":
        lengths[0], count = _KINDS_OF_ROW, count * _KINDS_OF_ROW // objects
    power = 4 if shape == "skewed" else 1

    def draw(axis: int, number: int) -> np.ndarray:
        return (random.random(number) ** power * lengths[axis]).astype(np.int64)

    parts = [np.column_stack([draw(axis, count // 2) for axis in range(rank)])]
    planted = 0
    while planted < count // 2:
        sets = [draw(axis, random.integers(2, 7)) for axis in range(rank)]
        parts.append(np.stack(np.meshgrid(*sets), -1).reshape(-1, rank))
        planted += len(parts[-1])
    cells = np.concatenate(parts)
    if shape == "duplicates":
        kinds = [cells[cells[:, 0] == kind, 1:] for kind in range(_KINDS_OF_ROW)]
        rows = enumerate(random.integers(_KINDS_OF_ROW, size=objects))
        cells = np.concatenate([np.insert(kinds[kind], 0, g, axis=1) for g, kind in rows])
    cells = np.column_stack([np.unique(column, return_inverse=True)[1] for column in cells.T])
    return np.unique(cells, axis=0)


class Case:
    """One shape at one size. Each input is made when it is first asked for."""

    def __init__(self, folder: Path, shape: str, size: float, seed: int) -> None:
        self.folder = folder / f"{shape}-{size}"
        self.folder.mkdir(exist_ok=True)
        self.couples, self.cells = (crosses(shape, rank, size, seed) for rank in (2, 3))
        self.height, self.width = (self.couples.max(axis=0) + 1).tolist()

    def file(self, name: str) -> Path:
        """`name` is an input of `_lines`, or table.xlsx, pairs.parquet or cover.vrviz."""
        path = self.folder / name
        if path.exists():
            return path
        # A time-out must not leave half a file behind.
        draft = path.with_stem("draft")
        if name == "cover.vrviz":
            self.cover.save(draft, force=True)
        elif name == "table.xlsx":
            import xlsxwriter

            with xlsxwriter.Workbook(draft) as book:
                sheet = book.add_worksheet()
                sheet.write_row(0, 0, ["name", *self._names(1)])
                sheet.write_column(1, 0, self._names(0))
                for g, m in self.couples.tolist():
                    sheet.write_string(g + 1, m + 1, "x")
        elif name == "pairs.parquet":
            self.frame.write_parquet(draft)
        else:
            text = "\n".join(self._lines(name.removesuffix(".gz"))).encode() + b"\n"
            draft.write_bytes(gzip.compress(text, 1) if path.suffix == ".gz" else text)
        return draft.replace(path)

    def _names(self, axis: int) -> list[str]:
        return [f"{'gm'[axis]}{x}" for x in range((self.height, self.width)[axis])]

    def _lines(self, name: str) -> Iterator[str]:
        objects, attributes = self._names(0), self._names(1)
        match name:
            case "baskets.dat":
                yield from (" ".join(map(str, row)) for row in self.rows)
            case "baskets.csv":
                yield from (",".join(f"item {m}" for m in row) for row in self.rows)
            case "pairs.csv":
                yield from ("user,item", *(f"g{g},m{m}" for g, m in self.couples.tolist()))
            case "triples.tsv":
                yield "user\titem\ttag"
                yield from (f"g{g}\tm{m}\tb{b}" for g, m, b in self.cells.tolist())
            case "table.csv":
                yield ",".join(["name", *attributes])
                for g, row in zip(objects, np.where(self.matrix, "1", "0"), strict=True):
                    yield ",".join([g, *row.tolist()])
            case "table.cxt":
                yield from ("B", "", str(self.height), str(self.width), "", *objects, *attributes)
                yield from map("".join, np.where(self.matrix, "X", ".").tolist())
            case "table.arff":
                yield from ("@relation r", *(f"@attribute {m} {{0,1}}" for m in attributes))
                yield "@data"
                yield from ("{" + ",".join(f"{m} 1" for m in row) + "}" for row in self.rows)
            case "table.cex":
                yield '<ConceptualSystem><Contexts><Context Type="Binary"><Attributes>'
                for m, title in enumerate(attributes):
                    yield f'<Attribute Identifier="{m}"><Name>{title}</Name></Attribute>'
                yield "</Attributes><Objects>"
                for g, row in zip(objects, self.rows, strict=True):
                    has = "".join(f'<HasAttribute AttributeIdentifier="{m}"/>' for m in row)
                    yield f"<Object><Name>{g}</Name><Intent>{has}</Intent></Object>"
                yield "</Objects></Context></Contexts></ConceptualSystem>"

    @cached_property
    def rows(self) -> list[list[int]]:
        ends = np.flatnonzero(np.diff(self.couples[:, 0])) + 1
        return [row.tolist() for row in np.split(self.couples[:, 1], ends)]

    @cached_property
    def triple_rows(self) -> list[list[int]]:
        return self.cells.tolist()

    @cached_property
    def matrix(self) -> np.ndarray:
        matrix = np.zeros((self.height, self.width), np.bool_)
        matrix[*self.couples.T] = True
        return matrix

    @cached_property
    def frame(self) -> object:
        import polars

        return polars.read_csv(self.file("pairs.csv"))

    @cached_property
    def table(self) -> vrviz.Data:
        return vrviz.load(self.file("pairs.csv"))

    @cached_property
    def triples(self) -> vrviz.Data:
        return vrviz.load(self.file("triples.tsv"))

    @cached_property
    def cover(self) -> vrviz.Cover:
        return vrviz.cover(self.table)

    @property
    def least(self) -> int:
        """A least extent that leaves many concepts, but not astronomically many."""
        density = len(self.couples) / self.height / self.width
        return max(int(self.height * density**4), 2 if density < 0.1 or self.height > 99 else 4)
