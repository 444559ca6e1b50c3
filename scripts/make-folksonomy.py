"""Write the synthetic folksonomy example: 20 users × 20 tags × 200 pages, with planted groups.

Usage: python scripts/make-folksonomy.py > assets/examples/folksonomy.tsv
"""

import random
from itertools import product

SEED = 20
USERS, PAGES, STRAYS = 20, 200, 200
#: Each group: its tags, its numbers of users and of pages, and the share of its box that is filled.
GROUPS = (
    (("jazz", "blues", "piano", "vinyl"), 6, 30, 0.9),
    (("hiking", "maps", "camping", "birds"), 5, 36, 0.85),
    (("baking", "bread", "recipes", "spices"), 5, 40, 0.8),
    (("planets", "telescopes", "physics", "maps"), 4, 44, 0.75),
    (("chess", "puzzles", "logic"), 4, 50, 0.7),
)
#: Tags that belong to no topic.
IDLE = ("to read", "favourite")


def triples() -> list[tuple[int, str, int]]:
    # Only `random()` gives the same numbers in every version of Python.
    draw = random.Random(SEED).random
    users = sorted(range(1, USERS + 1), key=lambda _: draw())
    pages = sorted(range(1, PAGES + 1), key=lambda _: draw())
    found = set()
    user = page = 0
    for tags, size, length, share in GROUPS:
        box = product(users[user : user + size], tags, pages[page : page + length])
        found |= {triple for triple in box if draw() < share}
        user, page = user + size - 1, page + length  # Neighbouring groups share one user.
    every = sorted({tag for tags, *_ in GROUPS for tag in tags} | set(IDLE))
    for _ in range(STRAYS):
        user, tag, page = (int(draw() * len(axis)) for axis in (users, every, pages))
        found.add((users[user], every[tag], pages[page]))
    return sorted(found)


if __name__ == "__main__":
    print("user\ttag\tpage")
    for user, tag, page in triples():
        print(f"user {user}\t{tag}\tpage {page}")
