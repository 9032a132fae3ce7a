"""Smallest set covers: drop what no smallest cover needs, split the rest, and search each part."""

import math

import numpy as np

from bandits.graphs import sketch
from bandits.graphs.incidence import Sets, copied, grouped, pack
from bandits.graphs.optimum import goes_on, portion, settle
from shatter.io.graph import Indices
from shatter.runtime import Deadline

_SMALL = 50  # up to this many sets, branching in Python is over before a kernel has loaded
_LEAST_FOR_SOLVER, _MOST_FOR_SOLVER = 200, 20_000
_FIRST_TRY_SECONDS = 0.05


class Covering:
    """A set cover problem that is shrunk in place. Every element is in some set."""

    def __init__(self, sets: Sets, holders: Sets) -> None:
        self.sets, self.holders = sets, holders
        self.taken: set[int] = set()
        self._smaller_sets, self._rarer_elements = set(sets), set(holders)

    @classmethod
    def of_pairs(cls, sets: Indices, elements: Indices) -> Covering:
        return cls(grouped(sets, elements), grouped(elements, sets))

    def smallest(self, deadline: Deadline, known: float = math.inf) -> tuple[set[int], int]:
        """A cover, and a bound below which there is none. A bound of `known` is good enough."""
        self.shrink(deadline)
        if not sketch.has_time_for_sets(2 * sum(map(len, self.sets.values())), deadline):
            return self.taken | self.sets.keys(), len(self.taken)
        parts = self._parts()
        room = known - len(self.taken) - sum(part.lower for part in parts)
        for part in parts:
            part.enough = part.lower + room
        settle(parts, deadline)
        cover = self.taken.union(*(part.best for part in parts))
        return cover, len(self.taken) + sum(part.lower for part in parts)

    def take(self, s: int) -> None:
        self.taken.add(s)
        for element in list(self.sets[s]):
            self._drop_element(element)
        del self.sets[s]

    def bar(self, s: int) -> None:
        elements = self.sets.pop(s)
        self._rarer_elements |= elements
        for element in elements:
            self.holders[element].remove(s)

    def _drop_element(self, element: int) -> None:
        holders = self.holders.pop(element)
        self._smaller_sets |= holders
        for s in holders:
            self.sets[s].remove(element)

    def shrink(self, deadline: Deadline) -> None:
        """Apply three rules, which hold for fractional covers too, until none applies.

        Take an element's only set. Bar a set that lies in another. Drop an element that is
        covered whenever some other is.
        """
        while (self._rarer_elements or self._smaller_sets) and not deadline.expired:
            elements, self._rarer_elements = self._rarer_elements, set()
            for element in elements:
                if len(self.holders.get(element, ())) == 1:
                    self.take(*self.holders[element])
            sets, self._smaller_sets = self._smaller_sets, set()
            for s in sketch.promising(sets, self._is_needless):
                if deadline.expired:
                    return
                if self._is_needless(s):
                    self.bar(s)
            for element in sketch.promising(elements, self._implied_by):
                if deadline.expired:
                    return
                for other in self._implied_by(element):
                    self._drop_element(other)

    def _is_needless(self, s: int) -> bool:
        return s in self.sets and bool(not self.sets[s] or _supersets(s, self.sets, self.holders))

    def _implied_by(self, element: int) -> set[int]:
        return _supersets(element, self.holders, self.sets) if element in self.holders else set()

    def _parts(self) -> list[_Part]:
        parts, seen = [], set()
        for root in self.sets:
            if root in seen or not self.sets[root]:
                continue
            seen.add(root)
            members, holders = [root], {}
            for s in members:
                for element in self.sets[s]:
                    if element not in holders:
                        holders[element] = self.holders[element]
                        members += holders[element] - seen
                        seen |= holders[element]
            parts.append(_Part({s: self.sets[s] for s in members}, holders))
        return sorted(parts, key=lambda part: len(part.sets))


def _supersets(key: int, family: Sets, inverse: Sets) -> set[int]:
    """The other members of a family that hold all the items of this one."""
    rows = sorted(map(inverse.__getitem__, family[key]), key=len)
    common = rows[0] - {key}
    for row in rows[1:]:
        if not common:
            break
        common &= row
    return common


class _Part:
    """A connected piece that the rules cannot shrink, with its best cover and bound so far."""

    def __init__(self, sets: Sets, holders: Sets) -> None:
        self.sets, self.holders = sets, holders
        self.best = self._greedy_cover()
        self._packed = pack(sets, list(holders))
        self.lower = sketch.price_bound(self._packed.owners, self._packed.items)
        self.enough = math.inf

    @property
    def gap(self) -> int:
        return max(0, int(min(len(self.best), self.enough)) - self.lower)

    def improve(self, deadline: Deadline) -> None:
        size = len(self.sets)
        if size <= _SMALL:
            self._branch(deadline)
        elif size > _MOST_FOR_SOLVER and deadline.remaining < math.inf:
            self._search(deadline, 1 / 3)
            self._walk(deadline, steps=2**62)
        else:
            self._search(deadline, 1 / 4, _FIRST_TRY_SECONDS)
            self._walk(portion(deadline, 1 / 3), steps=200 * size)
            # CP-SAT's cuts and learning pay only where the sets are many and small.
            sparse = size >= _LEAST_FOR_SOLVER and sum(map(len, self.sets.values())) < 6 * size
            self._search(deadline, *((1 / 4, size / 1000) if sparse else (1,)))
            if sparse:
                self._solve(deadline)

    def _greedy_cover(self) -> set[int]:
        """Take the set that covers the most, again and again. Gains only fall, so check lazily."""
        bare, cover = set(self.holders), set()
        by_gain: list[list[int]] = [[] for _ in range(max(map(len, self.sets.values())) + 1)]
        for s, elements in self.sets.items():
            by_gain[len(elements)].append(s)
        for promised in range(len(by_gain) - 1, 0, -1):
            for s in by_gain[promised]:
                gained = self.sets[s] & bare
                if len(gained) < promised:
                    by_gain[len(gained)].append(s)
                else:
                    cover.add(s)
                    bare -= gained
        return cover

    def _branch(self, deadline: Deadline) -> None:
        """A smallest cover uses the largest set, or it does not."""
        largest, bounds = max(self.sets, key=lambda s: len(self.sets[s])), []
        for decide in (Covering.take, Covering.bar):
            case = Covering(copied(self.sets), copied(self.holders))
            decide(case, largest)
            cover, lower = case.smallest(deadline, self.lower + self.gap)
            self.best = min(self.best, cover, key=len)
            bounds.append(lower)
            if not self.gap:
                return
        self.lower = max(self.lower, min(bounds))

    def _offer(self, places: list[int]) -> None:
        if 0 < len(places) < len(self.best):
            sets = list(self.sets)
            self.best = {sets[i] for i in places}

    def _wants(self, deadline: Deadline) -> bool:
        return goes_on("domination", self.gap, deadline)

    def _walk(self, deadline: Deadline, steps: int) -> None:
        if self._wants(deadline):
            from bandits.graphs.local_search import improve_cover

            cover = np.flatnonzero([s in self.best for s in self.sets])
            self._offer(improve_cover(self._packed, cover, self.lower, steps, deadline).tolist())

    def _search(self, deadline: Deadline, share: float, most: float = math.inf) -> None:
        if self._wants(deadline):
            from bandits.graphs.cover_search import beat_cover

            found, lower = beat_cover(self._packed, len(self.best), portion(deadline, share, most))
            self._offer(found.tolist())
            self.lower = max(self.lower, lower)

    def _solve(self, deadline: Deadline) -> None:
        if self._wants(deadline):
            from bandits.graphs.choosing import Choice

            choice = Choice(self.sets, self.best)
            for holders in self.holders.values():
                choice.model.add_bool_or(choice.of(holders))
            self.best, self.lower = choice.fewest(self.lower, deadline)
