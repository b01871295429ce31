"""A generated app, while it is being written."""

import itertools
import random
from collections import defaultdict


class Draft:
    """Every second seed has one exotic feature, which we may doubt. The others are ordinary."""

    def __init__(self, seed, exotics):
        self.seed = seed
        self.random = random.Random(seed)
        self.exotic = exotics[seed // 2 % len(exotics)] if seed % 2 else None
        self.lines = defaultdict(list)
        self._numbers = itertools.count(1)

    def name(self, stem):
        return f"{stem}{next(self._numbers)}"

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def write(self, path, *lines):
        self.lines[path].extend(lines)

    @property
    def files(self):
        return {path: "\n".join(lines) + "\n" for path, lines in self.lines.items()}


def indented(lines):
    return [f"    {line}" for line in lines]
