"""The remedies for a shortcut: swapped pairs to add to the training rows, and a weight for each row."""

import logging
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from delex.corpora.io.columns import listed
from delex.corpora.labels import Meaning, agrees, in_order, meaning_of
from delex.corpora.pairs import Pair
from delex.edits.interface import Edit
from delex.edits.name_swaps import TrainingSwaps
from delex.errors import DelexError, setting
from delex.language.bulk import Work
from delex.training.reweighting import MOST_PHRASES, reweight

REMEDIES = SWAPS, REWEIGHT = "swaps", "reweight"
_ROWS_A_SWAP = 5  # of each kind, at most

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Treatment:
    """The swaps and row weights that remedies give to some labelled pairs."""

    remedies: tuple[str, ...]
    swaps: Sequence[Edit]  # each has one of the pairs' labels, or None if only `allowed` is known
    allowed: Sequence[tuple[str, ...]]  # for each swap, the labels that it may have
    weights: NDArray[np.float64]  # of the pairs, and then of the swaps


def in_usual_order(remedies: Collection[str]) -> tuple[str, ...]:
    if unknown := sorted(set(remedies) - set(REMEDIES)):
        raise DelexError(f"There is no remedy {unknown[0]!r}. Choose from: {', '.join(REMEDIES)}.")
    return tuple(remedy for remedy in REMEDIES if remedy in remedies)


def treat(pairs: Sequence[Pair], remedies: Collection[str], work: Work) -> Treatment:
    """Apply remedies to labelled pairs, and say what each did. The same pairs always get the same treatment."""
    remedies, labels = in_usual_order(remedies), in_order(str(pair.label) for pair in pairs)
    swaps = _swaps(pairs, labels, work) if SWAPS in remedies else []
    allowed = [_allowed(swap, labels) for swap in swaps]
    swaps = list(map(_with_label, swaps, allowed))
    weights = np.ones(len(pairs) + len(swaps))
    if REWEIGHT in remedies:
        is_labelled = [*(True for _ in pairs), *(bool(swap.pair.label) for swap in swaps)]
        weights[is_labelled] = _weights(pairs, [swap.pair for swap in swaps if swap.pair.label])
    return Treatment(remedies, swaps, allowed, weights)


def _swaps(pairs: Sequence[Pair], labels: Sequence[str], work: Work) -> list[Edit]:
    most = math.ceil(len(pairs) / _ROWS_A_SWAP)
    is_support = [meaning_of(label) is Meaning.SUPPORTS for label in labels]
    if not any(is_support):
        logger.warning(
            "No label means supports, so only two-sided swaps are made. If one does, say so with %s.",
            setting("label_map"),
        )
    has_neither = any(agrees(label, Meaning.NEITHER.value) for label in labels)
    claim_only = most if any(is_support) and not all(is_support) else 0
    if swaps := TrainingSwaps(most, claim_only, has_neither).edits(pairs, work):
        both = sum(swap.expected == "same" for swap in swaps)
        logger.info("Made %s two-sided and %s claim-only swaps.", f"{both:,}", f"{len(swaps) - both:,}")
    else:
        logger.warning(
            "No swap could be made: that needs a name on both sides of a pair, and another of its type in another pair."
        )
    return swaps


def _allowed(swap: Edit, labels: Sequence[str]) -> tuple[str, ...]:
    label = str(swap.pair.label)
    if swap.expected == "same":
        return (label,)
    if label == Meaning.NEITHER.value:
        return tuple(other for other in labels if agrees(other, label))
    return tuple(other for other in labels if meaning_of(other) is not Meaning.SUPPORTS)


def _with_label(swap: Edit, allowed: tuple[str, ...]) -> Edit:
    """Give a swap its label, if that is known.

    A claim-only swap is not called a refutation, even where the corpus has no other label left.
    """
    is_known = swap.expected == "same" or (len(allowed) == 1 and agrees(allowed[0], Meaning.NEITHER.value))
    return swap._replace(pair=replace(swap.pair, label=allowed[0] if is_known else None))


def _weights(pairs: Sequence[Pair], added: Sequence[Pair]) -> NDArray[np.float64]:
    weights, phrases, before, after = reweighting = reweight(pairs, added)
    if not phrases:
        logger.warning("No phrase in the claims leans to a label beyond chance, so every weight is 1.")
        return weights
    which = {1: "1 phrase", MOST_PHRASES: f"the {MOST_PHRASES} strongest phrases"}.get(
        len(phrases), f"{len(phrases)} phrases"
    )
    logger.info(
        f"Reweighted for {which}, led by “%s”. The mean lean falls from {100 * before.mean():.1f} to "
        f"{100 * after.mean():.1f} points, and the {len(weights):,} rows are now worth "
        f"{reweighting.effective_size:,.0f} equal ones.",
        phrases[0],
    )
    if left := list(compress(phrases, after > before / 2)):
        logger.warning(
            "These keep over half of their lean, for want of rows with other labels: %s.", listed(left)
        )
    return weights
