"""A suite of easy pairs made from templates, in the manner of CheckList (Ribeiro et al. 2020). No model trains on them.

The templates and their labels are model-labelled. Each label has as many pairs as the others.
"""

from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.edits.replacement_names import REPLACEMENT_NAMES


class PlainPairKind(NamedTuple):
    """One kind of plain pair: its label, how many there are, and their templates."""

    label: str
    pairs: int
    templates: tuple[str, ...]  # "claim | evidence"; {a} and {b} are people, {n} and {m} numbers


KINDS = {
    "rewording": PlainPairKind(
        "supports",
        72,
        (
            "{a} bought a car. | {a} purchased a new car last spring.",
            "{a} is a doctor. | {a} works as a doctor in {place}.",
            "{a} lives in {place}. | {place} has been home to {a} for years.",
            "{a} hired {b}. | {b} was hired by {a}.",
            "The shop is closed. | The shop is shut for the night.",
            "{a} owns a dog. | {a} has a dog and a parrot.",
            "The film was a success. | The film was a big hit with audiences.",
            "{a} wrote a book. | {a} is the author of a book about birds.",
            "The road is wet. | After the storm, the road was covered in water.",
            "{firm} makes phones. | Phones are among the things that {firm} makes.",
            "{a} plays an instrument. | {a} plays the violin.",
            "The match was cancelled. | The organisers called off the match.",
        ),
    ),
    "negation on both sides": PlainPairKind(
        "supports",
        24,
        (
            "The flat has no garden. | The flat does not have a garden.",
            "{a} does not eat meat. | {a} never eats meat.",
            "{a} did not win the race. | {a} ran well but did not win the race.",
            "There is no airport in {place}. | {place} does not have an airport.",
        ),
    ),
    "equal numbers": PlainPairKind(
        "supports",
        24,
        (
            "{a} has {n} cousins. | {a}, who lives in {place}, has {n} cousins.",
            "The hall has {n} windows. | There are {n} windows in the hall.",
            "{a} was born in 19{n}. | {a} was born in {place} in 19{n}.",
            "The ticket costs ${n}. | The price of the ticket is ${n}.",
        ),
    ),
    "negated claim": PlainPairKind(
        "refutes",
        24,
        (
            "{a} is not a teacher. | {a} is a teacher in {place}.",
            "The town has no library. | The town has a library.",
            "{a} never visited {place}. | {a} visited {place} with friends.",
            "The bridge did not collapse. | The bridge collapsed during the storm.",
        ),
    ),
    "negated evidence": PlainPairKind(
        "refutes",
        24,
        (
            "The hotel has a pool. | The hotel has no pool.",
            "{a} signed the contract. | {a} did not sign the contract.",
            "{a} has been to {place}. | {a} has never been to {place}.",
            "The soup contains nuts. | The soup does not contain nuts.",
        ),
    ),
    "opposites": PlainPairKind(
        "refutes",
        24,
        (
            "{a} won the election. | {a} lost the election.",
            "Prices rose in {place}. | Prices fell in {place}.",
            "The lake is deep. | The lake is shallow.",
            "{a} accepted the offer. | {a} rejected the offer.",
            "The museum is open. | The museum is closed.",
            "{a} arrived early. | {a} arrived late.",
        ),
    ),
    "swapped roles": PlainPairKind(
        "refutes",
        24,
        (
            "{a} beat {b} in the final. | {b} beat {a} in the final.",
            "{a} is older than {b}. | {b} is older than {a}.",
            "{a} finished ahead of {b}. | {b} finished ahead of {a}.",
            "{a} succeeded {b} as editor. | {b} succeeded {a} as editor.",
        ),
    ),
    "unequal numbers": PlainPairKind(
        "refutes",
        24,
        (
            "The tower has {n} floors. | The tower has {m} floors.",
            "{a} is {n} years old. | {a} is {m} years old.",
            "{firm} was founded in 19{n}. | {firm} was founded in 19{m}.",
            "The book costs ${n}. | The price of the book is ${m}.",
        ),
    ),
    "someone else": PlainPairKind(
        "not enough info",
        40,
        (
            "{a} is a lawyer. | {b} is a lawyer.",
            "{a} lives in {place}. | {b} lives in {place}.",
            "{a} speaks French. | {b} speaks French fluently.",
            "{a} owns a boat. | {b} owns a small boat.",
            "{a} works for {firm}. | {b} works for {firm}.",
        ),
    ),
    "silent evidence": PlainPairKind(
        "not enough info",
        40,
        (
            "{a} has a sister. | {a} works in a bank.",
            "The hotel has a gym. | The hotel is near the station.",
            "{a} likes jazz. | {a} was born in {place}.",
            "The novel won a prize. | The novel is set in {place}.",
            "{a} is a rich painter. | {a} is a painter.",
        ),
    ),
    "unrelated evidence": PlainPairKind(
        "not enough info",
        40,
        (
            "{a} is a pilot. | Bees make honey from nectar.",
            "The train was late. | {a} enjoys baking bread.",
            "{firm} opened a factory. | The river floods every spring.",
            "It rains often in {place}. | {a} bought a new guitar.",
            "The cake is sweet. | The committee meets in {place}.",
        ),
    ),
}


def plain_pairs() -> Corpus:
    """Build the suite of plain pairs from its templates, as a corpus.

    Its `kind` column names each pair's kind. A template with no slot gives one pair several times.
    """
    random = np.random.default_rng(0)
    rows = []
    for name, kind in KINDS.items():
        for template in islice(cycle(kind.templates), kind.pairs):
            a, b = random.choice(REPLACEMENT_NAMES["person"], 2, replace=False)
            n, m = random.choice(np.arange(21, 90), 2, replace=False)
            place, firm = (random.choice(REPLACEMENT_NAMES[type_]) for type_ in ("location", "organization"))
            claim, evidence = template.format(a=a, b=b, n=n, m=m, place=place, firm=firm).split(" | ")
            fields = {"claim": claim, "evidence": evidence, "label": kind.label, "kind": name}
            rows.append(Row(Pair(claim, evidence, kind.label), fields))
    return Corpus("plain pairs", rows)


def examples() -> pd.DataFrame:
    rows = [(name, kind.label, kind.pairs, *kind.templates[0].split(" | ")) for name, kind in KINDS.items()]
    return pd.DataFrame(rows, columns=["kind", "label", "pairs", "claim", "evidence"])
