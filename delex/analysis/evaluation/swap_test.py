"""Test whether a verdict follows a swapped name, for one pair or a corpus. Swapped text is annotated afresh."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.corpora.splits import groups_of
from delex.errors import DelexError, NothingToTestError
from delex.language.bulk import Work, each_pair, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.interface import NLIModel
from delex.perturbation.name_swaps import Sides, Swappable, entities_of
from delex.perturbation.scratch import scratch
from delex.statistics import share

MAX_NAMES, MAX_NAME_LENGTH = 100, 100
MAX_SWAPPED_CHARACTERS = 300_000  # over all the names for one pair
AS_TYPED = "(as typed)"


def swapped_pairs(entity: Swappable, names: Sequence[str], sides: Sides) -> list[Pair]:
    """The pair as typed, and then with each name."""
    typed = Pair(entity.pair.claim.original, entity.pair.evidence.original)
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise DelexError(f"Give at most {MAX_NAMES} names, of at most {MAX_NAME_LENGTH} characters each.")
    if len(names) * (len(typed.claim) + len(typed.evidence)) > MAX_SWAPPED_CHARACTERS:
        raise DelexError(
            f"So many copies of this pair pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. Shorten it, or use fewer names."
        )
    return [typed, *(entity.swapped(name, sides) for name in names)]


def swap_table(
    entity: Swappable, names: Sequence[str], sides: Sides, models: Sequence[NLIModel]
) -> pd.DataFrame:
    """A row for each model and name, after one for the pair as typed. The entity's corrections hold in all.

    `probability` is of the label that the model gave as typed, and `verdict probability` of the row's own.
    `masked alike` is false where OA-NER masks the swapped pair differently.
    """
    pairs = swapped_pairs(entity, names, sides)
    annotated = list(each_pair(texts_of(pairs), Work(), "", [model.policy.recognizer for model in models]))
    corrected = list(zip(annotated, [entity.corrections, *map(entity.corrections_with, names)], strict=True))
    masked = [mask_pair(pair, OANER, fixes) for pair, fixes in corrected]
    shown = [f"{each.claim} ‖ {each.evidence}" for each in masked]

    tables = []
    for model in models:
        inputs = [model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for pair, fixes in corrected]
        probabilities = model.by_label(model.predict_proba(inputs))
        verdicts = probabilities.argmax(1)
        columns = {
            "model": model.name,
            "name": [AS_TYPED, *names],
            "verdict": np.array(model.labels)[verdicts],
            "verdict probability": probabilities.max(1).astype(float).round(3),
            "probability": probabilities[:, verdicts[0]].astype(float).round(3),
            "flipped": verdicts != verdicts[0],
            "masked alike": [text == shown[0] for text in shown],
            "claim": [pair.claim for pair in pairs],
            "under OA-NER": shown,
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def flips_table(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a swap table that flipped, each verdict with its own probability."""
    said = table["verdict"] + table["verdict probability"].map(" ({:.0%})".format)
    verdicts = {"as typed": said.groupby(table["model"]).transform("first"), "with this name": said}
    flips = table.assign(**verdicts)[table["flipped"]]
    return flips[["model", "name", *verdicts, "claim", "under OA-NER"]]


def flips_sentence(rows: pd.DataFrame) -> str:
    """How many names change one model's verdict, in words, from its rows of a swap table."""
    flips, names = int(rows["flipped"].sum()), len(rows) - 1
    return (
        f"{flips} of {names} {'name' if names == 1 else 'names'} {'changes' if 1 in (flips, names) else 'change'} "
        f"its verdict, “{rows['verdict'].iloc[0]}”."
    )


def masking_sentence(rows: pd.DataFrame) -> str:
    """For an OA-NER model's rows of a swap on both sides: whether masking hid every name from it."""
    unlike = rows[~rows["masked alike"]]
    if unlike.empty:
        return "Every name here becomes the same tag, so the masked model reads one text and cannot follow the name."
    flipped = unlike.loc[unlike["flipped"], "name"]
    effect = (
        f"its verdict changes with {', '.join(flipped)}" if len(flipped) else "its verdict holds all the same"
    )
    return (
        f"Masking hides a name only if the recognizer reads it as it did the old one. It does not with "
        f"{', '.join(unlike['name'])}, so the masked model gets another text, and {effect}."
    )


class FlipRate(NamedTuple):
    """The share of swaps that change a model's verdict, with its 95% interval."""

    model: str
    sides: Sides
    swaps: int
    rate: float | None
    low: float | None
    high: float | None


def flip_rates(
    pairs: Sequence[Pair],
    models: Sequence[NLIModel],
    type_: str,
    names: Sequence[str],
    work: Work,
    seed: int = 0,
) -> list[FlipRate]:
    """Swap names across a corpus, and count the verdicts that change.

    Each pair that has an entity of this type on both sides gets one name, drawn with the seed.

    One-sided swaps are counted where the model said "supports", the one verdict that must change.
    """
    chosen = _chosen_swaps(pairs, type_, names, work, seed)
    groups = groups_of(pairs)[[index for index, _, _ in chosen]]
    both = [pairs[index] for index, _, _ in chosen] + [
        entity.swapped(name, "both") for _, entity, name in chosen
    ]
    work, rates = scratch(work), []
    for model in models:
        # In one call, so that two inputs which masking makes equal cannot differ by the rounding of their batches.
        before, after = np.split(model.by_label(model.probabilities(both, work)).argmax(1), 2)
        rates.append(_flip_rate(model, "both", after != before, groups))
        supporting = [
            place for place, label in enumerate(model.labels) if meaning_of(label) is Meaning.SUPPORTS
        ]
        places = [place for place, label in enumerate(before) if label in supporting or not supporting]
        swapped = [chosen[place][1].swapped(chosen[place][2], "claim") for place in places]
        after = model.by_label(model.probabilities(swapped, work)).argmax(1) if swapped else before[:0]
        rates.append(_flip_rate(model, "claim", after != before[places], groups[places]))
    return rates


def corpus_swaps(pairs: Sequence[Pair], type_: str, names: Sequence[str], work: Work) -> list[Pair]:
    """Every pair that `flip_rates` may ask a model about."""
    return [
        pair
        for index, entity, name in _chosen_swaps(pairs, type_, names, work, 0)
        for pair in (pairs[index], entity.swapped(name, "both"), entity.swapped(name, "claim"))
    ]


def rates_table(rates: Sequence[FlipRate]) -> pd.DataFrame:
    kinds = {"both": "both sides: should not flip", "claim": "claim only: should flip"}
    rows = [
        {
            "model": rate.model,
            "swap": kinds[rate.sides],
            "swaps": rate.swaps,
            "flipped": "" if rate.rate is None else f"{rate.rate:.1%}",
            "95% interval": "" if rate.low is None else f"{rate.low:.1%} to {rate.high:.1%}",
        }
        for rate in rates
    ]
    return pd.DataFrame(rows)


def _flip_rate(
    model: NLIModel, sides: Sides, flipped: NDArray[np.bool_], groups: NDArray[np.intp]
) -> FlipRate:
    rate = share(flipped, groups)[:3] if len(flipped) else (None, None, None)
    return FlipRate(model.name, sides, len(flipped), *rate)


def _chosen_swaps(
    pairs: Sequence[Pair], type_: str, names: Sequence[str], work: Work, seed: int
) -> list[tuple[int, Swappable, str]]:
    random, chosen = np.random.default_rng(seed), []
    entities = map_pairs(partial(_shared_entity, type_), texts_of(pairs), work)
    for index, entity in enumerate(entities):
        if entity and (name := next(filter(entity.admits, random.permutation(names).tolist()), None)):
            chosen.append((index, entity, name))
    if not chosen:
        raise NothingToTestError(
            f"No pair has a {type_} on both sides that these names could replace. Choose another type or corpus."
        )
    return chosen


def _shared_entity(type_: str, pair: AnnotatedPair) -> Swappable | None:
    entities = entities_of(mask_pair(pair, OANER))
    return next((entity for entity in entities if entity.tag.type == type_ and entity.is_on_both_sides), None)
