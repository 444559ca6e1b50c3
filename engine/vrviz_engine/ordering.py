"""Order a table's rows and columns so that its blocks show, in near-linear time.

Only the commonest columns are compared with each other, and only some typical rows.
Every other row follows the typical row nearest to it, and every other column its rows.
"""

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.context import Context, Indices

COMMON = 128
#: Up to this many distinct rows are all compared; more are first gathered round typical ones.
FEW = 256
TYPICAL = 24
_CHUNK = 8192
#: OpenBLAS spreads a larger product over threads, whose waiting costs more than the work.
_PRODUCT = 1 << 18

Matrix = NDArray[np.float32]


def order_table(context: Context) -> tuple[Indices, Indices]:
    """The objects and the attributes, each in the order to draw them.

    >>> table = Context.from_couples("ghij", "ab", [0, 1, 2, 3], [0, 1, 0, 1])
    >>> [part.tolist() for part in order_table(table)]
    [[0, 2, 1, 3], [0, 1]]
    """
    n, width = len(context.objects), len(context.attributes)
    if not context.incidences:
        return np.arange(n, dtype=np.int32), np.arange(width, dtype=np.int32)
    supports = np.bincount(context.items, minlength=width)
    by_support = np.argsort(-supports, kind="stable")
    ranks = positions(by_support)[context.items]
    owners = np.repeat(np.arange(n, dtype=np.int32), np.diff(context.starts))
    common = min(width, COMMON)
    crosses = np.zeros((n, common), np.bool_)
    crosses[owners[ranks < common], ranks[ranks < common]] = True

    # Rows that agree on the common columns gather by their commonest other one.
    rare = np.full(n, width, np.int32)
    np.minimum.at(rare, owners[ranks >= common], ranks[ranks >= common])
    rows = _order_rows(crosses, rare)

    sample = _words(crosses[rows[:: max(n // 20_000, 1)]].T)
    shared = np.array([np.bitwise_count(sample & own).sum(axis=1) for own in sample], np.float32)
    either = shared.diagonal()[:, None] + shared.diagonal() - shared
    front = by_support[_chain(1 - shared / np.maximum(either, 1))]
    depth = np.bincount(context.items, positions(rows)[owners], width) / np.maximum(supports, 1)
    # Mirror the columns if need be, so that the blocks run down from the top left.
    if (np.linspace(-1, 1, common) * (depth[front] - n / 2) * supports[front]).sum() < 0:
        front = front[::-1]
    rest = by_support[common:]
    rest = rest[np.argsort(np.where(supports[rest], depth[rest], n), kind="stable")]
    return rows, np.concatenate([front, rest]).astype(np.int32)


def positions(order: NDArray[np.integer]) -> Indices:
    """The inverse of a permutation: where each member stands in `order`."""
    places = np.empty(order.size, np.int32)
    places[order] = np.arange(order.size, dtype=np.int32)
    return places


def _words(crosses: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Each row as words, its first cross the highest bit."""
    packed = np.zeros((len(crosses), (crosses.shape[1] + 63) // 64 * 8), np.uint8)
    packed[:, : (crosses.shape[1] + 7) // 8] = np.packbits(crosses, axis=1)
    return packed.view(">u8").astype(np.uint64)


def _order_rows(crosses: NDArray[np.bool_], rare: Indices) -> Indices:
    # In Gray-code order neighbours differ little, and equal rows come together.
    words = _words(~np.logical_xor.accumulate(crosses, axis=1))
    rows = np.lexsort((rare, *words.T[::-1]))
    fresh = np.append(True, (words[rows[1:]] != words[rows[:-1]]).any(axis=1))
    distinct = crosses[rows[fresh]]
    kinds = fresh.cumsum() - 1
    if len(distinct) <= FEW:
        typical = distinct.astype(np.float32)
    else:
        typical = _means(crosses[rows[:: max(rows.size // _CHUNK, 1)]].astype(np.float32))
    nearest = np.concatenate(
        [
            _distances(distinct[start : start + _CHUNK].astype(np.float32), typical).argmin(axis=1)
            for start in range(0, len(distinct), _CHUNK)
        ]
    )
    places = positions(_chain(_distances(typical, typical)))
    order: NDArray[np.intp] = np.argsort(places[nearest[kinds]], kind="stable")
    return rows[order].astype(np.int32)


def _means(sample: Matrix) -> Matrix:
    """A few rounds of k-means, from rows evenly spread over the sample."""
    means = sample[np.linspace(0, len(sample) - 1, TYPICAL).astype(np.int64)]
    for _ in range(5):
        nearest = _distances(sample, means).argmin(axis=1)
        means = np.array([sample[nearest == kind].mean(axis=0) for kind in np.unique(nearest)])
    return means


def _distances(these: Matrix, those: Matrix) -> Matrix:
    squares: Matrix = (these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1)
    step = max(_PRODUCT // those.size, 1)
    for start in range(0, len(these), step):
        squares[start : start + step] -= np.float32(2) * (these[start : start + step] @ those.T)
    return squares


def _chain(distances: NDArray[np.floating]) -> NDArray[np.int64]:
    """Cluster by average linkage, turning each two clusters so that their nearest ends meet."""
    between = distances.astype(np.float64)
    np.fill_diagonal(between, np.inf)
    chains = {i: [i] for i in range(len(between))}
    while len(chains) > 1:
        a, b = sorted(divmod(int(between.argmin()), len(between)))
        left, right = chains[a], chains.pop(b)
        between[a] = (between[a] * len(left) + between[b] * len(right)) / (len(left) + len(right))
        between[:, a] = between[a]
        between[b] = between[:, b] = np.inf
        turns = [(x, y) for x in (left, left[::-1]) for y in (right, right[::-1])]
        left, right = min(turns, key=lambda turn: distances[turn[0][-1], turn[1][0]])
        chains[a] = left + right
    return np.array(chains[0])
