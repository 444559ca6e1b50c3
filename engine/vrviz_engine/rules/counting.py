"""Kernels over the subsets of an intent: their rules, and the least that generate it."""

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import (
    ONE,
    SPREAD,
    ZERO,
    Flags,
    Words,
    bare_subkernel,
    inlined,
    kernel,
    popcount,
    signed,
    unsigned,
)
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.rules.premises import Premises
from vrviz_engine.rules.rule import PREMISE, REST

#: Entries for remembering the counts of an intent's smaller premises.
_MEMO = 1 << 19


class Columns(NamedTuple):
    """Some intents, and one's columns as bits, over objects that are numbered rarest column first.

    So a subset lies within the `reach` of its rarest member, which is a few words as a rule.
    """

    #: Intent `i` is `items[starts[i]:starts[i + 1]]`, rarest first.
    starts: Offsets
    items: Indices
    #: Zero beyond each column's reach.
    bits: Words
    reach: Indices
    #: Each attribute's column, if it is of the intent in hand.
    places: Indices
    #: Scratch: each object's number or -1, the objects so numbered, one column, and zeros.
    number: Indices
    members: Indices
    shared: Words
    skipped: Flags

    @classmethod
    def for_intents(cls, table: Table, starts: Offsets, items: Indices) -> Columns:
        widths = np.diff(starts)
        items = items[np.lexsort((table.supports[items], np.arange(widths.size).repeat(widths)))]
        n, dense = table.starts.size - 1, table.slots[items] >= 0
        supports = table.column_starts[items + 1] - table.column_starts[items]
        listed = np.diff(np.append(0, (supports * ~dense).cumsum())[starts]).max(initial=0)
        words = min(int(listed), n) // 64 + 1 + table.bits.shape[1] * bool(dense.any())
        k = int(widths.max(initial=0))
        bits, reach = np.zeros((k, words), np.uint64), np.zeros(k, np.int32)
        places = np.empty(table.slots.size, np.int32)
        objects = np.full(n, -1, np.int32), np.empty(n, np.int32)
        scratch = np.empty(words, np.uint64), np.zeros(k, np.uint8)
        return cls(starts, items, bits, reach, places, *objects, *scratch)


@bare_subkernel
def _lay(table: Table, columns: Columns, i: int) -> int:
    """Take intent `i` in hand, and return its length."""
    _, _, column_starts, holders, _, slots, frequent, _ = table
    starts, items, bits, reach, places, number, members, _, _ = columns
    size, k = 0, starts[i + 1] - starts[i]
    for j in range(k):
        for w in range(reach[j]):
            bits[j, w] = ZERO
        m = items[starts[i] + j]
        places[m] = j
        if slots[m] < 0:
            for place in range(column_starts[m], column_starts[m + 1]):
                g = holders[place]
                if number[g] < 0:
                    number[g], members[size] = size, g
                    size += 1
                bits[j, number[g] >> 6] |= ONE << np.uint64(number[g] & 63)
            reach[j] = (size + 63) >> 6
            continue
        # The objects that have no rare attribute keep their places, behind the others.
        offset, slot = (size + 63) >> 6, slots[m]
        for w in range(frequent.shape[1]):
            bits[j, np.uint64(offset + w)] = frequent[slot, w]
        for place in range(size):
            w, shift = offset + (members[place] >> 6), np.uint64(members[place] & 63)
            has = bits[j, w] >> shift & ONE
            bits[j, w] ^= has << shift
            bits[j, place >> 6] |= has << np.uint64(place & 63)
        reach[j] = offset + frequent.shape[1]
    for place in range(size):
        number[members[place]] = -1
    return signed(k)


@inlined
def _meet(bits: Words, reach: Indices, shared: Words, subset: Indices, length: int) -> int:
    """Set `shared` to the objects with the first `length` of `subset`; return their reach."""
    words = shared.size
    for p in range(length):
        words = min(words, signed(reach[subset[p]]))
    for w in range(words):
        shared[w] = ~ZERO
    for p in range(length):
        j = unsigned(subset[p])
        for w in range(words):
            shared[w] &= bits[j, w]
    return words


@inlined
def _rest(columns: Columns, k: int, subset: Indices, length: int, size: int) -> int:
    """The objects with all `k` columns but the first `length` of `subset`: `size` or more."""
    bits, reach, shared, skipped = columns.bits, columns.reach, columns.shared, columns.skipped
    for p in range(length):
        skipped[subset[p]] = 1
    count = words = 0
    for j in range(k):
        if not skipped[j]:
            if not words:
                words = signed(reach[j])
                for w in range(words):
                    shared[w] = ~ZERO
            count = 0
            for w in range(words):
                shared[w] &= bits[j, w]
                count += popcount(shared[w])
            if count == size:
                break
    for p in range(length):
        skipped[subset[p]] = 0
    return count


@bare_subkernel
def _extend(
    columns: Columns, k: int, subset: Indices, length: int, size: int, counts: Indices, at: int
) -> None:
    """From `counts[at]` on: the objects with `subset` and each column, then with all the rest."""
    bits, reach, shared, live = columns.bits, columns.reach, columns.shared, columns.members
    words, listed = _meet(bits, reach, shared, subset, length), 0
    for w in range(words):
        if shared[w]:
            live[listed] = w
            listed += 1
    for j in range(k):
        counts[at + j] = 0
    if listed * 4 <= words + 8:
        for p in range(listed):
            w = unsigned(live[p])
            for j in range(k):
                counts[np.uint64(at + j)] += popcount(shared[w] & bits[j, w])
    else:
        for j in range(k):
            count = 0
            for w in range(min(words, signed(reach[j]))):
                count += popcount(shared[w] & bits[j, w])
            counts[at + j] = count
    counts[at + k] = _rest(columns, k, subset, length, size)


@kernel
def find_rules(
    table: Table,
    columns: Columns,
    items: Indices,
    premises: Premises,
    numbers: Offsets,
    sizes: Offsets,
    chunk: tuple[int, int],
    limits: tuple[float, float, bool],
    rows: Indices,
    keys: Offsets,
    shift: int,
) -> Offsets:
    """Write a `chunk` of the intents' rules as `Rules.cells`; return where each one's lie.

    `items` has the intents as the premises number them; they are of the concepts `numbers`, with
    `sizes` objects. A key is a rule's doubt << `shift` | its row.
    """
    column_starts, n, longest = table.column_starts, table.starts.size - 1, rows.shape[1] - PREMISE
    firsts, starts, members, cells, wanted = premises
    min_support, min_confidence, keeps_all = limits
    ends, used, scale = np.zeros(chunk[1] - chunk[0] + 1, np.int64), 0, float(1 << 62 - shift)
    # An entry holds a subset's length, its columns and its counts. The first is the premise's own.
    memo = np.empty(max(_MEMO, 2 * (columns.reach.size + longest + 2)), np.int32)
    premise, subset = np.empty(longest, np.int32), np.empty(longest, np.int32)
    names, kept = np.empty(longest, np.int32), np.empty(columns.reach.size, np.uint8)
    # For each part of the premise: the objects with it, and with all of the intent but it.
    parts = np.empty((1 << longest, 2), np.int64)
    for i in range(chunk[0], chunk[1]):
        k, first, size = _lay(table, columns, i), columns.starts[i], sizes[i]
        entry = 1 + longest + k + 1
        slots = min(memo.size // entry - 1, 2 * (firsts[i + 1] - firsts[i]) + k)
        for slot in range(slots):
            memo[(slot + 1) * entry] = 0
        for p in range(firsts[i], firsts[i + 1]):
            length = starts[p + 1] - starts[p]
            for x in range(length):
                m, place = items[first + members[starts[p] + x]], x
                premise[x] = columns.places[m]
                while place and names[place - 1] > m:
                    names[place], place = names[place - 1], place - 1
                names[place] = m
            _extend(columns, k, premise, length, size, memo, 0)
            held, whole = signed(memo[premise[0]]), (1 << length) - 1
            if held / n < min_support:
                continue
            for j in range(k):
                kept[j] = 1
            for part in range(1, 1 if keeps_all else whole):
                count, code = 0, ZERO
                for x in range(length):
                    if part >> x & 1:
                        subset[count], code = (
                            premise[x],
                            (code * SPREAD >> ONE) + np.uint64(premise[x]),
                        )
                        count += 1
                at = signed(code % np.uint64(slots) + ONE) * entry
                known = memo[at] == count
                memo[at] = count
                for x in range(count):
                    known &= memo[at + 1 + x] == subset[x]
                    memo[at + 1 + x] = subset[x]
                at += 1 + longest
                if not known:
                    _extend(columns, k, subset, count, size, memo, at)
                theirs = signed(memo[at + subset[0]])
                parts[part, 0], parts[part, 1] = theirs, memo[at + k]
                for j in range(k):
                    kept[j] &= memo[j] * theirs > memo[np.uint64(at + j)] * held
            with_rest = k - length > 1
            for part in range(1, 1 if keeps_all else whole):
                # This part and the rest make up the intent less the premise's other part.
                with_rest &= size * parts[part, 0] > parts[whole ^ part, 1] * held
            cell = cells[i] + (p - firsts[i]) * k
            for y in range(k + with_rest):
                if y < k:
                    m = items[first + y]
                    j = unsigned(columns.places[unsigned(m)])
                    if not wanted[cell + y] & kept[j]:
                        continue
                    conclusion, count = signed(m), signed(memo[j])
                    support = column_starts[m + 1] - column_starts[m]
                else:
                    conclusion, count, support = REST, size, signed(memo[k])
                if count / n < min_support or count / held < min_confidence:
                    continue
                row = np.uint64(used)
                rows[row, 0], rows[row, 1], rows[row, 2] = numbers[i], conclusion, count
                rows[row, 3], rows[row, 4] = held, support
                for x in range(longest):
                    rows[row, PREMISE + x] = names[x] if x < length else -1
                keys[row] = signed((1 - count / held) * scale) << shift | used
                used += 1
        ends[i - chunk[0] + 1] = used
    return ends


@kernel
def count_rests(
    table: Table,
    columns: Columns,
    sizes: Offsets,
    targets: Indices,
    premises: Indices,
    stop: Flags,
) -> Offsets:
    """For each rule, the objects with all of its target intent but the premise, padded with -1."""
    counts, subset = np.zeros(targets.size, np.int64), np.empty(premises.shape[1], np.int32)
    k = 0
    for r in range(targets.size):
        i, length = signed(targets[r]), 0
        if r == 0 or i != targets[r - 1]:
            if stop[0]:
                break
            k = _lay(table, columns, i)
        while length < subset.size and premises[r, length] >= 0:
            subset[length] = columns.places[premises[r, length]]
            length += 1
        counts[r] = _rest(columns, k, subset, length, sizes[i])
    return counts


@bare_subkernel
def _all_needed(bits: Words, reach: Indices, chosen: Indices, length: int) -> bool:
    """Whether each of `length` columns but the last shuts out an object that the rest let in."""
    for x in range(length - 1):
        words, found = bits.shape[1], ZERO
        for y in range(length):
            words = words if y == x else min(words, int(reach[chosen[y]]))
        for w in range(words):
            found = ~bits[chosen[x], w]
            for y in range(length):
                found &= ~ZERO if y == x else bits[chosen[y], w]
            if found:
                break
        if not found:
            return False
    return True


@bare_subkernel
def _more_than(bits: Words, shared: Words, j: int, words: int, size: int) -> bool:
    count = 0
    for w in range(words):
        count += popcount(shared[w] & bits[j, w])
        if count > size:
            return True
    return False


@kernel
def minimal_generators(
    table: Table,
    columns: Columns,
    i: int,
    size: int,
    budget: int,
    found: Indices,
    lengths: Indices,
) -> tuple[int, int, bool]:
    """The least subsets of intent `i` that only its `size` objects have.

    Writes them end to end into `found`, as far as there is room. Returns how many there are, the
    room that they need, and whether that is all of them. `lengths` has room for `budget + k`.

    A generator shuts out every other object, so these are minimal hitting sets; the search is
    Murakami and Uno's MMCS.
    """
    k, first, items = _lay(table, columns, i), columns.starts[i], columns.items
    bits, reach, shared = columns.bits, columns.reach, columns.shared
    # A level may add the first `ends` of `allowed`; its child at a place, those before it.
    allowed, lacked, chosen = np.empty(k, np.int32), np.empty(k, np.int32), np.empty(k, np.int32)
    places, ends = np.empty(k + 1, np.int32), np.empty(k + 1, np.int32)
    for j in range(k):
        allowed[j] = j
    count = used = depth = 0
    end = k
    for _ in range(budget):
        # Narrow down to an outsider that has as much as can be: what it lacks must be chosen from.
        words = _meet(bits, reach, shared, chosen, depth)
        had = missing = 0
        narrowed = words
        for p in range(end):
            j = allowed[p]
            if _more_than(bits, shared, j, min(narrowed, int(reach[j])), size):
                narrowed = min(narrowed, int(reach[j]))
                for w in range(narrowed):
                    shared[w] &= bits[j, w]
                allowed[had] = j
                had += 1
            else:
                lacked[missing] = j
                missing += 1
        _meet(bits, reach, shared, chosen, depth)
        places[depth] = ends[depth] = had
        for p in range(missing):
            j = chosen[depth] = lacked[p]
            needed = _all_needed(bits, reach, chosen, depth + 1)
            if needed and _more_than(bits, shared, j, min(words, int(reach[j])), size):
                allowed[ends[depth]] = j
                ends[depth] += 1
                continue
            # No larger set with it is minimal.
            end -= 1
            allowed[end] = j
            if needed:
                for q in range(min(depth + 1, found.size - used)):
                    found[used + q] = items[first + chosen[q]]
                lengths[count] = depth + 1
                count, used = count + 1, used + depth + 1
        while depth >= 0 and places[depth] == ends[depth]:
            depth -= 1
        if depth < 0 or count > budget:
            break
        end = int(places[depth])
        chosen[depth] = allowed[end]
        places[depth] += 1
        depth += 1
    return count, used, depth < 0
