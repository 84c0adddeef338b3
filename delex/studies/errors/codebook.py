"""The codes that a person gave to cases, how common each is, and how far two people agree on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from delex.corpora.pairs import Pair
from delex.statistics import Estimate, share

CaseKey = tuple[str, ...]
CaseOutcome = Literal["fixed", "broke", "both right", "both wrong", "wrong", "right"]

FEW_SHARED = 30  # with fewer shared cases than this, κ says little


@dataclass(frozen=True)
class CodedCase:
    """A case that a user has coded or pinned. It holds its own text, so a file of them needs no corpus."""

    corpus: str
    id: str
    claim: str
    evidence: str
    gold: str
    predictions: dict[str, str]  # by model
    outcome: CaseOutcome | Literal[""]  # "" for a pin from a file that kept none
    group: str  # the same for cases of a corpus that are not independent
    code: str = ""  # of a pin, the category that its user typed
    note: str = ""
    suggestion_shown: bool | None = False  # to whoever coded it; None in a file that did not record this

    @property
    def key(self) -> CaseKey:
        """What identifies the case: two are the same if they have the same row and were judged by the same models."""
        return self.id, self.claim, self.evidence, *sorted(self.predictions)

    @property
    def pair(self) -> Pair:
        return Pair(self.claim, self.evidence)

    def coded(self, code: str) -> "CodedCase":
        """This case with another code."""
        return replace(self, code=code)


@dataclass(frozen=True)
class Codebook:
    """One person's codes. Each change gives a new codebook. Names that differ only in letter case are one code."""

    cases: tuple[CodedCase, ...] = ()  # those that the person confirmed or chose a code for
    names: tuple[str, ...] = ()  # of the codes, in the order of their first use
    renamed: tuple[tuple[str, str], ...] = ()  # earlier names with their present ones, for suggestions

    @cached_property
    def codes(self) -> dict[CaseKey, str]:
        return {case.key: case.code for case in self.cases}

    def present_name(self, suggestion: str) -> str:
        """The name that a suggested code has now, after any renaming."""
        return self._spelt(dict(self.renamed).get(suggestion, suggestion))

    def with_code(self, case: CodedCase, code: str, offered: Sequence[str] = ()) -> "Codebook":
        """Give a case a code, or take its code away with "". `offered` are further codes whose spelling to follow."""
        others = tuple(each for each in self.cases if each.key != case.key)
        if not case.suggestion_shown:  # a coder who changes their mind has still seen what they saw
            shown = next((each.suggestion_shown for each in self.cases if each.key == case.key), False)
            case = replace(case, suggestion_shown=shown)
        if not (code := self._spelt(code, offered)):
            return replace(self, cases=others)
        return replace(self, cases=(*others, case.coded(code)), names=_distinct([*self.names, code]))

    def with_name(self, old: str, new: str, offered: Sequence[str] = ()) -> "Codebook":
        """Rename a code. If another code has the new name, the two are merged."""
        new = " ".join(new.split()) if _folded(new) == _folded(old) else self._spelt(new, offered)
        if new in ("", old):
            return self

        def now(name: str) -> str:
            return new if name == old else name

        return Codebook(
            tuple(case.coded(now(case.code)) for case in self.cases),
            _distinct(map(now, self.names)),
            tuple((was, now(name)) for was, name in ({old: old} | dict(self.renamed)).items()),
        )

    def joined(self, other: "Codebook") -> "Codebook":
        """Return this codebook with another's cases added. A case that both have keeps the code that it has here."""
        names = _distinct(filter(None, map(self._spelt, (*other.names, *(c.code for c in other.cases)))))
        spelling = replace(self, names=_distinct([*self.names, *names]))
        added = {
            case.key: case.coded(code)
            for case in other.cases
            if case.key not in self.codes and (code := spelling._spelt(case.code))
        }
        renamed = dict(other.renamed) | dict(self.renamed)
        return Codebook((*self.cases, *added.values()), spelling.names, tuple(renamed.items()))

    def _spelt(self, name: str, offered: Sequence[str] = ()) -> str:
        folded = _folded(name)
        known = (each for each in offered if _folded(each) == folded)
        return self._spellings.get(folded) or next(known, " ".join(name.split()))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_folded(name): name for name in reversed(self.names)}


class Tally(NamedTuple):
    """How common one code is among some cases."""

    cases: list[CodedCase]
    share: Estimate


def tally(cases: Sequence[CodedCase]) -> dict[str, Tally]:
    """Each code's cases and its share of all these cases, the commonest first."""
    by_code = defaultdict(list)
    for case in cases:
        by_code[case.code].append(case)
    groups = _groups(cases)
    sizes, numbers = Counter(groups), np.unique(groups, return_inverse=True)[1]
    shares: dict[tuple[tuple[int, int], ...], Estimate] = {}
    tallies = {}
    for code in sorted(by_code, key=lambda code: -len(by_code[code])):
        # An interval takes a pass over all cases. Codes that are spread alike over groups have the same one.
        hits = Counter(_groups(by_code[code]))
        spread = tuple(sorted((count, sizes[group]) for group, count in hits.items()))
        if spread not in shares:
            shares[spread] = share([case.code == code for case in cases], numbers)
        tallies[code] = Tally(by_code[code], shares[spread])
    return tallies


class Agreement(NamedTuple):
    """How far two people agree on the cases that both have coded."""

    shared: int
    same: Estimate  # the share of those that have the same code
    kappa: float | None  # Cohen's; None if both gave one and the same code to every case
    differing: list[tuple[CodedCase, str]]  # the first person's case, and the second's code
    codes_used: tuple[int, int]  # by each person, on the shared cases
    codes_in_common: int
    suggestions: tuple[Counter[bool | None], ...]  # for each person, the shared cases by `suggestion_shown`


def agreement(mine: Codebook, theirs: Codebook) -> Agreement | None:
    """Compare two people's codes by their names. None if no case is coded by both."""
    if not (shared := [case for case in mine.cases if case.key in theirs.codes]):
        return None
    first, second = ([_folded(book.codes[case.key]) for case in shared] for book in (mine, theirs))
    is_same = [a == b for a, b in zip(first, second, strict=True)]
    # scikit-learn's κ builds a table of every code against every other.
    chance = sum(map(Counter(second).__getitem__, first)) / len(shared) ** 2
    return Agreement(
        len(shared),
        share(is_same, _groups(shared)),
        (sum(is_same) / len(shared) - chance) / (1 - chance) if chance < 1 else None,
        [(case, theirs.codes[case.key]) for case, same in zip(shared, is_same, strict=True) if not same],
        (len(set(first)), len(set(second))),
        len(set(first) & set(second)),
        tuple(
            Counter(case.suggestion_shown for case in book.cases if case.key in other.codes)
            for book, other in ((mine, theirs), (theirs, mine))
        ),
    )


def _groups(cases: Sequence[CodedCase]) -> list[str]:
    return [f"{case.corpus} {case.group}" for case in cases]


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(_folded(name), name)
    return tuple(first.values())
