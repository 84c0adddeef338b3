"""The sentences and tables of name swaps."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from delex.corpora.labels import NO_LABEL, Meaning, meaning_of
from delex.display import conditions
from delex.display.estimates import share_interval_text, share_text
from delex.display.text import counted, shortened
from delex.edits.swappable import Doubt, Sides, Swappable
from delex.language.bulk import Work
from delex.nli.names import split_masking
from delex.shipped.recipes import ENCODER, RECIPES
from delex.studies.swaps.swap_test import FlipRate, SwappedCorpus, SwapTest
from delex.vocabulary import MASKING_TITLES

_KINDS = {"both": "both sides: should not flip", "claim": "claim only: should flip"}
MARKS = (
    "Each mark is the pair with another name, in the colour of the model's verdict. A diamond is a verdict that "
    "changed. The dashed line shows the pair as you typed it."
)
_DOUBTS: dict[Doubt, str] = {
    "type": "the name may not be that of {kind}",
    "word left": "a word of the old name would remain",
    "other given name": "the evidence gives the person another first name",
    "no name fits": "no new name fits the pronouns and the other names",
    "too long": "the text would become too long",
}
METHOD = (
    "Each pair that names {kind} on both sides gets one other name. A person’s name is replaced word by word, so "
    "a bare surname becomes the new surname, and our names agree with the pair’s pronouns. A pair is skipped where "
    "the swap might change more than a name. A swap in the claim alone is counted where the model said that the "
    "claim was supported. A new name may still not fit the facts. Intervals allow for pairs that share a text."
)
# Each kind of swap, with how to read its chart.
KINDS_OF_SWAP: dict[Sides, tuple[str, str]] = {
    "both": (
        "Another name on both sides",
        "The meaning stays, so a change is a fault. A shorter bar is better.",
    ),
    "claim": (
        "Another name in the claim alone",
        "The evidence is now about someone else, so a verdict of “supports” should change. A longer bar is better.",
    ),
}
_FAMILY_TITLES = {ENCODER: "Pretrained encoder", "da": "DA", "esim": "ESIM"}
FAULT_TITLES: dict[Sides, str] = {
    "both": "Verdict changed, but should not",
    "claim": "Still “supports”, but should not",
}


def a_kind(type_: str) -> str:
    """A type of entity with its article: "an organization"."""
    return f"{'an' if type_[0] in 'aeiou' else 'a'} {type_}"


def conclusions(test: SwapTest) -> list[str]:
    """Sentences on what the swaps on both sides showed, and then on those in the claim alone."""
    can_support = [o.model.name for o in test.outcomes if Meaning.SUPPORTS in map(meaning_of, o.model.labels)]
    both = [rate for rate in test.rates if rate.sides == "both" and rate.swaps]
    claim = [rate for rate in test.rates if rate.sides == "claim" and rate.model in can_support]
    lead, said = f"another {test.swapped.type}’s name", []
    if both:
        said.append(
            f"Putting {lead} into both the claim and the evidence should change no verdict. "
            + _rates(both, "changes its verdict on")
        )
    if any(rate.swaps for rate in claim):
        said.append(
            f"Putting {lead} into the claim only should change a verdict of “supports”. "
            + _rates(claim, "rightly changes its verdict on", " that it had called supported")
        )
    unjudged = {found.model.name for found in test.outcomes if not found.is_judged.all()}
    return said + [
        f"{rate.model} has no flip rate in the claim alone, since too many of its replies name no label."
        if rate.model in unjudged
        else f"{rate.model} said “supports” of none of these pairs, so it had no support to lose."
        for rate in claim
        if not rate.swaps
    ]


def _rates(rates: Sequence[FlipRate], does: str, which: str = "") -> str:
    return " ".join(
        f"{rate.model} {does} {share_text(rate.share)} of {counted(rate.swaps, 'pair')}{which}."
        for rate in rates
        if rate.share
    )


def coverage_sentence(swapped: SwappedCorpus) -> str:
    """A sentence on how many pairs were swapped, and how many were skipped and why."""
    made, kind = len({swap.source for swap in swapped.swaps}), a_kind(swapped.type)
    lead = f"{counted(made, 'pair')} with {kind} on both sides got another name"
    return f"{lead}, and {skipped_text(swapped.skipped, swapped.type)}."


def skipped_text(skipped: Counter[Doubt], type_: str) -> str:
    """How many pairs were skipped, with the number for each reason."""
    if not skipped:
        return "none was skipped"
    why = {_DOUBTS[doubt].format(kind=a_kind(type_)): pairs for doubt, pairs in skipped.most_common()}
    lead = f"{skipped.total():,} more {'was' if skipped.total() == 1 else 'were'} skipped"
    if len(why) == 1:
        return f"{lead}, since {next(iter(why))}"
    return f"{lead}: {'; '.join(f'in {pairs:,}, {reason}' for reason, pairs in why.items())}"


def rejection_note(test: SwapTest) -> str:
    """A note on the swaps that the user rejected, which the rates leave out. It is empty if they rejected no swap."""
    return (
        f"The rates leave out {counted(len(test.rejected), 'swap')} that the reader rejected. Only swaps that a "
        "model failed were offered for that, so the rates now lean in the models’ favour."
    ) * bool(test.rejected)


def pair_notes(entity: Swappable, own: Sequence[str], used: Sequence[str]) -> list[str]:
    """Notes on the swaps of one pair: which of the user's names were left out, and why a swap may be unfair."""
    left_out = [name for name in own if name not in used]
    reasons = {
        "the pair already mentions them, or a part of them": [n for n in left_out if not entity.admits(n)],
        _DOUBTS["too long"]: list(filter(entity.admits, left_out)),
    }
    notes = [
        f"We skipped these names because {why}: {', '.join(names)}."
        for why, names in reasons.items()
        if names
    ]
    if entity.doubt:
        why = _DOUBTS[entity.doubt].format(kind=a_kind(entity.tag.type))
        notes.append(
            f"Swapping “{shortened(entity.name)}” may change more than a name, because {why}. Read the edited "
            "text before you trust a flip."
        )
    return notes


def faults_table(test: SwapTest, sides: Sides) -> pd.DataFrame:
    """A row for each swap of one kind and each model that failed it, with the edited text."""
    rows = [
        {
            "id": fault.row,
            "model": model,
            "old name": fault.swap.entity.name,
            "new name": fault.swap.name,
            "before": before.label,
            "after": after.label,
            "claim": fault.swap.edit.pair.claim,
            "evidence": fault.swap.edit.pair.evidence,
        }
        for fault in test.faults(sides)
        if fault.id not in test.rejected
        for model, (before, after) in fault.verdicts.items()
    ]
    return pd.DataFrame(rows)


def record(test: SwapTest) -> dict[str, Any]:
    """The swap test as the record that `delex swap --json` prints."""
    return {
        "corpus": test.swapped.corpus.name,
        "rows": [rate._asdict() for rate in test.rates],
        "skipped": dict(test.swapped.skipped),
        "flips": faults_table(test, "both")
        .rename(columns=lambda name: name.replace(" ", "_"))
        .to_dict("records"),
        "conditions": conditions.record(test.conditions),
    }


def frame(test: SwapTest, work: Work) -> pd.DataFrame:
    """A row for each model and swap, for the public API, with the text that the model read."""
    swapped, rows = test.swapped, []
    for found in test.outcomes:
        model, is_counted = found.model, found.counted("same") | found.counted("not supported")
        read = swapped.edited.texts_read(model, work)
        for place, (swap, edit) in enumerate(zip(swapped.swaps, found.edits, strict=True)):
            before, after = map(model.prediction, (found.before[place], found.after[place]))
            rows.append(
                {
                    "id": swapped.corpus.ids[swap.source],
                    "model": model.name,
                    "sides": swap.sides,
                    "old_name": swap.entity.name,
                    "new_name": swap.name,
                    "claim": edit.pair.claim,
                    "evidence": edit.pair.evidence,
                    "before": before.label,
                    "probability_before": before.probabilities[before.label],
                    "after": after.label,
                    "probability_after": after.probabilities[after.label],
                    "flipped": bool(found.flipped[place]),
                    "counted": bool(is_counted[place]),
                    "read_claim": read[place][0],
                    "read_evidence": read[place][1],
                }
            )
    return pd.DataFrame(rows)


def rates_table(rates: Sequence[FlipRate]) -> pd.DataFrame:
    """Flip rates as people read them."""
    rows = [
        {
            "model": rate.model,
            "swap": _KINDS[rate.sides],
            "swaps": rate.swaps,
            "flipped": f"{rate.share.value:.1%}"
            if rate.share
            else "no support to lose" * (rate.sides == "claim"),
            "95% interval": share_interval_text(rate.share) if rate.share else "",
        }
        for rate in rates
    ]
    return pd.DataFrame(rows)


def flips_table(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a swap table that flipped, each verdict with its own probability."""
    said = table["verdict"] + table["verdict probability"].map(" ({:.0%})".format)
    verdicts = {"as typed": said.groupby(table["model"]).transform("first"), "with this name": said}
    flips = table.assign(**verdicts)[table["flipped"]]
    shown = flips[["model", "name", *verdicts, "claim", "evidence", "under OA-NER"]]
    return shown.rename(columns={"under OA-NER": "with names masked"})


def flips_sentence(rows: pd.DataFrame) -> str:
    """How many names change one model's verdict, in words, from its rows of a swap table."""
    if rows["verdict"].iloc[0] == NO_LABEL:
        return "Its reply to the pair as typed names no label, so there is no verdict for a name to change."
    unjudged = int((rows["verdict"] == NO_LABEL).sum())
    flips, names = int(rows["flipped"].sum()), len(rows) - 1 - unjudged
    return (
        f"It says “{rows['verdict'].iloc[0]}” of the original pair, and {flips} of {names} {'name' if names == 1 else 'names'} "
        f"{'changes' if 1 in (flips, names) else 'change'} that verdict."
    ) + f" With {unjudged} more, its reply names no label." * bool(unjudged)


def support_sentence(rows: pd.DataFrame, labels: Sequence[str]) -> str:
    """The sentence of `flips_sentence` for swaps in the claim alone, which can only end a verdict of support."""
    typed = rows["verdict"].iloc[0]
    if meaning_of(typed) is not Meaning.SUPPORTS and Meaning.SUPPORTS in map(meaning_of, labels):
        return f"It says “{typed}” of the pair as typed, so there was no support to lose."
    return flips_sentence(rows)


def masking_sentence(rows: pd.DataFrame) -> str:
    """A sentence on whether masking hid every name from an OA-NER model, given its rows of a swap on both sides."""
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


def family_rates(figures: dict[str, list[dict[str, object]]]) -> pd.DataFrame:
    """The figures named `family-swaps`, with a row for each family, masking and kind of swap."""
    rows = []
    for rate in figures["rates"]:
        name, in_front = split_masking(str(rate["model"]))
        masking = in_front.name if in_front else RECIPES[name].masking
        rows.append(
            {"family": _FAMILY_TITLES[RECIPES[name].network], "masking": MASKING_TITLES[masking], **rate}
        )
    return pd.DataFrame(rows)
