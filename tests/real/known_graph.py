"""The follow graph with which both real servers are seeded."""

import random

SIZE = 130
HUB = 0  # both of its lists take more than one page on either server
DEACTIVATED, SUSPENDED, DELETED, OPTED_OUT, PRIVATE, BLOCKER, BLOCKED = range(1, 8)
LONER = SIZE - 1  # has no follows


def handle(account):
    return f"user{account}"


def follows():
    """Pairs of follower and followed, in a fixed order."""
    rng = random.Random(1)
    others = range(1, LONER)
    pairs = {(a, HUB) for a in others[:112]} | {(HUB, a) for a in others[:108]}
    pairs |= {(BLOCKER, BLOCKED), (BLOCKED, BLOCKER)}
    for a in others:
        popular = rng.choices(others, weights=[1 / (b + 5) for b in others], k=rng.randint(1, 5))
        pairs |= {(a, b) for b in popular if b != a}
    return sorted(pairs)


def follows_without(hidden):
    """What remains when these accounts are hidden and the block is in force."""
    return {(a, b) for a, b in follows() if not {a, b} & set(hidden) and {a, b} != {BLOCKER, BLOCKED}}
