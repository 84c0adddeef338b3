"""The sentences and tables of name swaps."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from delex.corpora.labels import NO_LABEL, Meaning, meaning_of
from delex.display import conditions
from delex.display.estimates import interval_text, points, share_interval_text, share_text, signed
from delex.display.text import counted, joined, shortened
from delex.edits.swappable import Doubt, Sides, Swappable
from delex.nli.names import split_masking
from delex.shipped.recipes import ENCODER, RECIPES
from delex.studies.result import StudyResult
from delex.studies.swaps.swap_test import AS_TYPED, FlipRate, RateDifference, SwappedCorpus, SwapTest
from delex.vocabulary import MASKING_PHRASES

_KINDS = {"both": "both sides: should not flip", "claim": "claim only: should flip"}
MARKS = "Each mark is the pair with another name or, in the grey band, a harmless edit. The dashed line is the pair as typed."
_DOUBTS: dict[Doubt, str] = {
    "type": "the name may not be that of {kind}",
    "word left": "a word of the old name would remain",
    "other given name": "the evidence gives the person another first name",
    "no name fits": "no new name fits the pronouns and the other names",
    "too long": "the text would become too long",
}
INTRODUCTION = (
    "Each pair gets another name, and three harmless edits that touch no name, such as removing the last full stop. A "
    "model depends on names only if the name changes clearly more of its verdicts."
)
METHOD = (
    "Each pair that names {kind} on both sides gets one other name. A person’s name is replaced word by word, so "
    "a bare surname becomes the new surname, and our names agree with the pair’s pronouns. A pair is skipped where "
    "the swap might change more than a name. A swap in the claim alone is counted where the model said that the "
    "claim was supported. A new name may still not fit the facts. The same pairs also get three harmless edits, "
    "which touch no name: the last full stop is added or removed, or “Indeed” or “In fact” is put first. The excess is "
    "the share of swaps that change the verdict less the share of those edits that do, and only a clear excess shows "
    "dependence on names. Intervals allow for pairs that share a text."
)
# Each kind of swap, with how to read its chart.
KINDS_OF_SWAP: dict[Sides, tuple[str, str]] = {
    "both": (
        "Another name on both sides",
        "The verdict should stay, so a shorter bar is better.",
    ),
    "claim": (
        "Another name in the claim alone",
        "A verdict of “supports” should change, so a longer bar is better.",
    ),
}
_FAMILY_TITLES = {ENCODER: "Encoder", "da": "DA", "esim": "ESIM"}
FAULT_TITLES: dict[Sides, str] = {
    "both": "Verdict changed, but should not",
    "claim": "Still “supports”, but should not",
}


def a_kind(type_: str) -> str:
    """A type of entity with its article: "an organization"."""
    return f"{'an' if type_[0] in 'aeiou' else 'a'} {type_}"


def result(test: SwapTest) -> StudyResult:
    """A swap test as every front end displays it."""
    return StudyResult(
        answer(test.rates),
        conclusions(test),
        [coverage_sentence(test.swapped)],
        f"{title(test.swapped)}. {names_sentence(test.swapped)} {rejection_note(test)}".strip(),
        rates_table(test.rates),
        record(test),
        test.conditions,
    )


def title(swapped: SwappedCorpus) -> str:
    return f"Swaps of the name of {a_kind(swapped.type)} in {swapped.corpus.title}"


def answer(rates: Sequence[FlipRate]) -> str:
    """One sentence on which models depend on names: those whose excess over harmless edits is clear."""
    measured = [rate for rate in rates if rate.excess]
    dependent = [rate.model for rate in measured if rate.depends_on_names]
    others = [rate.model for rate in measured if not rate.depends_on_names]
    if not any(rate.excess and rate.excess.low is not None for rate in measured):
        return "Too few pairs were judged to tell whether a verdict depends on names."
    if not dependent:
        return f"There is no clear sign that {' or '.join(others)} depends on names."
    rest = f", and there is no clear sign that {' or '.join(others)} does" if others else ""
    return f"{joined(dependent)} {'depends' if len(dependent) == 1 else 'depend'} on names{rest}."


def excess_sentence(rate: FlipRate, kind: str) -> str:
    """A model's flip rate on both sides beside its control, and whether that shows dependence on names."""
    assert rate.share
    said = f"For {rate.model}, another {kind}’s name on both sides changes {share_text(rate.share)} of {counted(rate.swaps, 'verdict')}"
    if not (rate.control and rate.excess):
        return f"{said}. Its replies to harmless edits name no label, so this has no control."
    reading = {
        1: "so it depends on names",
        0: "which could be chance",
        -1: "so a name moves it less than other edits do",
    }[rate.excess.sign]
    return (
        f"{said}, and a harmless edit {rate.control.value:.1%}. The excess is {signed(rate.excess.value)} points "
        f"({interval_text(rate.excess)}), {reading}."
    )


def difference_sentence(compared: RateDifference) -> str:
    """A sentence on which of two models another name changes less often, by their paired difference."""
    gap = compared.difference
    reading = "a clear difference" if gap.sign else "which could be chance"
    return (
        f"On the same swaps, the flip rate moves by {signed(gap.value)} points ({interval_text(gap)}) from "
        f"{compared.first} to {compared.second}, {reading}."
    )


def conclusions(test: SwapTest) -> list[str]:
    """Paragraphs on what the swaps on both sides showed, and then on those in the claim alone."""
    kind, rightly, unmeasured = test.swapped.type, [], []
    both = [excess_sentence(rate, kind) for rate in test.rates if rate.sides == "both" and rate.swaps]
    in_claim = [rate for rate in test.rates if rate.sides == "claim"]
    for outcomes, rate in zip(test.answered, in_claim, strict=True):
        if Meaning.SUPPORTS not in map(meaning_of, outcomes.model.labels):
            continue
        if rate.share:
            rightly.append(
                f"{rate.model} rightly changes its verdict on {share_text(rate.share)} of "
                f"{counted(rate.swaps, 'pair')} that it had called supported."
            )
        elif outcomes.is_judged[: len(test.swapped.swaps)].all():
            unmeasured.append(
                f"{rate.model} said “supports” of none of these pairs, so it had no support to lose."
            )
        else:
            unmeasured.append(
                f"{rate.model} has no flip rate in the claim alone, since too many of its replies name no label."
            )
    if rightly:
        rightly.insert(
            0, f"Putting another {kind}’s name into the claim only should change a verdict of “supports”."
        )
    both += map(difference_sentence, test.differences)
    return [*(" ".join(sentences) for sentences in (both, rightly) if sentences), *unmeasured]


def names_sentence(swapped: SwappedCorpus) -> str:
    """A sentence on which names were put in, since a rate holds for those names alone."""
    source = "your own list" if swapped.has_own_names else "our built-in list"
    return f"The new names, from {source}, were {'; '.join(swapped.names)}. Other names may give other rates."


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
    if not test.rejected:
        return ""
    return (
        f"The rates leave out {counted(len(test.rejected), 'swap')} that the reader rejected. Only swaps that a "
        "model failed were offered for that, so the rates now lean in the models’ favour."
    )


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
    """A row for each swap of one kind and each model that failed it, with the edited text. Rejected swaps have none."""
    faults = test.faults(sides)
    faults = faults.loc[[test.swapped.ids[place] not in test.rejected for place in faults.index]]
    columns = ["id", "model", "old_name", "new_name", "before", "after", "control", "claim", "evidence"]
    titles = {"old_name": "old name", "new_name": "new name", "control": "harmless flips"}
    table = faults[columns].round(3).rename(columns=titles).reset_index(drop=True)
    return table.astype(object).replace({np.nan: None})


def record(test: SwapTest) -> dict[str, Any]:
    """The swap test as the record that `delex swap --json` prints."""
    flips = faults_table(test, "both").rename(columns=lambda name: name.replace(" ", "_"))
    return {
        "corpus": test.swapped.corpus.name,
        "rows": [rate.record() for rate in test.rates],
        "differences": [each.record() for each in test.differences],
        "names": test.swapped.names,
        "own_names": test.swapped.has_own_names,
        "skipped": dict(test.swapped.skipped),
        "flips": flips.to_dict("records"),
        "conditions": conditions.record(test.conditions),
    }


def rates_table(rates: Sequence[FlipRate]) -> pd.DataFrame:
    """Flip rates as people read them."""
    unmeasured = {"both": "", "claim": "no support to lose"}
    rows = [
        {
            "model": rate.model,
            "swap": _KINDS[rate.sides],
            "swaps": rate.swaps,
            "flipped": f"{rate.share.value:.1%}" if rate.share else unmeasured[rate.sides],
            "95% interval": share_interval_text(rate.share) if rate.share else "",
            "harmless edits": share_text(rate.control) if rate.control else "",
            "excess in points": points(rate.excess) if rate.excess else "",
        }
        for rate in rates
    ]
    return pd.DataFrame(rows)


def flips_table(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a swap table that flipped, each verdict with its own probability."""
    said = table["verdict"] + table["verdict probability"].map(" ({:.0%})".format)
    verdicts = {"as typed": said.groupby(table["model"]).transform("first"), "after": said}
    flips = table.assign(**verdicts)[table["flipped"]]
    shown = flips[["model", "name", *verdicts, "claim", "evidence", "under OA-NER"]]
    return shown.rename(columns={"name": "name or edit", "under OA-NER": "with names masked"})


def flips_sentence(rows: pd.DataFrame) -> str:
    """How many names and harmless edits change one model's verdict, in words, from its rows of a swap table."""
    typed, edited = rows["verdict"].iloc[0], rows.iloc[1:]
    if typed == NO_LABEL:
        return "Its reply to the pair as typed names no label, so there is no verdict for a name to change."
    judged = edited[edited["verdict"] != NO_LABEL]
    names, harmless = (judged.loc[judged["harmless"] == each, "flipped"] for each in (False, True))
    others = judged.loc[judged["flipped"], "verdict"].unique()
    change = f"turns to “{others[0]}”" if len(others) == 1 else "changes"
    said = (
        f"Its “{typed}” {change} with {names.sum()} of {counted(len(names), 'name')}, and "
        f"{harmless.sum()} of {counted(len(harmless), 'harmless edit')}."
    )
    unjudged = len(edited) - len(judged)
    return f"{said} With {unjudged} more, its reply names no label." if unjudged else said


def pair_answer(table: pd.DataFrame) -> str:
    """One sentence on whether names change a verdict that harmless edits leave alone, from a swap table."""
    flips = table[table["flipped"]]
    swayed, unstable = (
        flips.loc[~flips["harmless"], "model"].unique(),
        set(flips.loc[flips["harmless"], "model"]),
    )
    if steady := [model for model in swayed if model not in unstable]:
        return f"Another name changes the verdict of {joined(steady)}, and no harmless edit does."
    if len(swayed):
        return f"Another name changes the verdict of {joined(swayed)}, but so does a harmless edit, so the name may not be the cause."
    return "None of these names changes a verdict."


def support_answer(table: pd.DataFrame) -> str:
    """One sentence on which models keep “supports” though only the claim has a new name, from a swap table."""
    supporting = table[table["verdict"].map(meaning_of) == Meaning.SUPPORTS]
    had_support = supporting.loc[supporting["name"] == AS_TYPED, "model"]
    kept = supporting[
        supporting["model"].isin(had_support) & ~supporting["harmless"] & (supporting["name"] != AS_TYPED)
    ]
    if len(kept):
        return f"Another name in the claim alone should end “supports”, but with some names it does not for {joined(kept['model'].unique())}."
    if len(had_support):
        return f"Every other name in the claim alone rightly ends the “supports” of {joined(had_support)}."
    return "No model says “supports” of this pair, so another name in the claim has no support to end."


def support_sentence(rows: pd.DataFrame, labels: Sequence[str]) -> str:
    """The sentence of `flips_sentence` for swaps in the claim alone, which can only end a verdict of support."""
    typed = rows["verdict"].iloc[0]
    if meaning_of(typed) is not Meaning.SUPPORTS and Meaning.SUPPORTS in map(meaning_of, labels):
        return f"It says “{typed}” of the pair as typed, so there was no support to lose."
    return flips_sentence(rows)


def masking_sentence(rows: pd.DataFrame) -> str:
    """A sentence on whether masking hid every name from an OA-NER model, given its rows of a swap on both sides."""
    unlike = rows[~(rows["masked alike"] | rows["harmless"])]
    if unlike.empty:
        return "Every name here becomes the same tag, so the masked model reads one text and cannot follow the name."
    flipped = unlike.loc[unlike["flipped"], "name"]
    effect = (
        f"its verdict changes with {', '.join(flipped)}" if len(flipped) else "its verdict holds all the same"
    )
    return (
        f"Masking does not hide {joined(unlike['name'])}: the recognizer reads the pair differently, so the masked model "
        f"gets another text, and {effect}."
    )


def shipped_title(model: str) -> str:
    """The family and the masking of a shipped model, such as "DA with names masked"."""
    name, in_front = split_masking(model)
    masking = in_front.name if in_front else RECIPES[name].masking
    return f"{_FAMILY_TITLES[RECIPES[name].network]} {MASKING_PHRASES[masking]}"
