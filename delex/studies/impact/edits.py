"""Token edit distance from the evidence to the claim, in the manner of EDITS, and alignment coverage."""

from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.studies.impact.content import Content
from delex.studies.impact.resources import WordLink


class Costs(NamedTuple):
    """The costs of the edit operations.

    Inserting a word of the claim costs 1, and substituting an aligned word nothing.
    """

    delete: float = 0.0
    substitute: float = 1.0
    move: float = 1.0  # in place of inserting a word that is aligned, but out of order
    opposite: float = 1.0  # added for each word of the claim that has only negative alignments


# What fitting chooses from. The first wins a tie.
COSTS = [Costs(*each) for each in product((0.0, 0.03, 0.1, 0.3, 1.0), (1.0, 0.5), (1.0, 0.5), (1.0, 4.0))]


class EditOperation(NamedTuple):
    """One step of the script that turns the evidence into the claim."""

    operation: Literal["align", "substitute", "delete", "insert", "move", "opposite"]
    evidence: str
    claim: str
    cost: float


def distances(pair: Content, links: Sequence[WordLink], costs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The edit distance from the evidence to the claim.

    For each row of `costs`, as a share of the cost of deleting all the evidence and inserting the claim.
    """
    delete, _, move, opposite = costs.T
    whole = delete * len(pair.evidence) + len(pair.claim)
    saved = _savings(pair, links, costs)[-1][:, -1] + (1 - move) * len(_covered(links))
    spent = whole - saved + opposite * len(_opposed(links))
    return np.asarray(np.divide(spent, whole, out=np.zeros(len(costs)), where=whole > 0).round(9))


def script(pair: Content, links: Sequence[WordLink], costs: Costs) -> list[EditOperation]:
    """The cheapest sequence of edits that turns the evidence into the claim, in the order of the texts."""
    saved = [row[0] for row in _savings(pair, links, np.array([costs]))]
    aligned, edits = {(i, j) for i, j, sign in links if sign > 0}, []
    i, j, covered = len(pair.claim), len(pair.evidence), _covered(links)
    while i or j:
        is_aligned = (i - 1, j - 1) in aligned
        if j and saved[i][j] == saved[i][j - 1]:
            edits.append(EditOperation("delete", pair.evidence[j := j - 1].text, "", costs.delete))
        elif saved[i][j] == saved[i - 1][j]:
            text = pair.claim[i := i - 1].text
            edits.append(
                EditOperation("move", "", text, costs.move)
                if i in covered
                else EditOperation("insert", "", text, 1)
            )
        else:
            texts = pair.evidence[j := j - 1].text, pair.claim[i := i - 1].text
            edits.append(
                EditOperation("align", *texts, 0)
                if is_aligned
                else EditOperation("substitute", *texts, costs.substitute)
            )
    opposites = (
        EditOperation("opposite", pair.evidence[j].text, pair.claim[i].text, costs.opposite)
        for i, j in _opposed(links).items()
    )
    return [*reversed(edits), *opposites]


def coverage(pair: Content, links: Sequence[WordLink]) -> float:
    """The share of the claim's words that are aligned, less those that are only opposed."""
    return (len(_covered(links)) - len(_opposed(links))) / max(len(pair.claim), 1)


def _savings(
    pair: Content, links: Sequence[WordLink], costs: NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """Fill the table of the edit distance's dynamic programme.

    Entry [i][c, j] is the most that substitutions save, under costs c, in i words of the claim and j of the evidence.
    """
    is_aligned = np.zeros((len(pair.claim), len(pair.evidence)), bool)
    for i, j, sign in links:
        is_aligned[i, j] = sign > 0
    delete, substitute, move, _ = costs.T[..., None]
    rows = [np.zeros((len(costs), len(pair.evidence) + 1))]
    for flags in is_aligned:
        row = rows[-1].copy()
        saving = delete + (move if flags.any() else 1) - substitute * ~flags
        np.maximum(row[:, 1:], rows[-1][:, :-1] + saving, out=row[:, 1:])
        rows.append(np.maximum.accumulate(row, axis=1))
    return rows


def _covered(links: Sequence[WordLink]) -> set[int]:
    return {link.claim for link in links if link.sign > 0}


def _opposed(links: Sequence[WordLink]) -> dict[int, int]:
    """Claim words whose alignments are all negative, each with one of its opposites."""
    covered = _covered(links)
    return {link.claim: link.evidence for link in links if link.claim not in covered}
