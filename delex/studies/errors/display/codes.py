"""A person's codes as tables and sentences, and their agreement with a second person's."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from delex.display.estimates import share_text
from delex.display.text import counted, joined, shortened
from delex.studies.errors.codebook import FEW_SHARED, Agreement, CodedCase, tally
from delex.studies.errors.paired_predictions import OUTCOME_TITLES

METHOD = (
    "The letter or digit on a button is its key on the keyboard. A code that you type gets a button too.",
    "The cases come in a random order that the seed fixes, so the first few are a fair sample, and a second person "
    "with the same corpus, models, filter and seed gets the same ones. The shares hold for the other cases only if you "
    "do not skip the hard ones.",
    "A code is confirmed once you have accepted or chosen it. Suggested codes are counted apart, among the cases that "
    "you have not coded. Cases that share a claim or evidence count as one group in the intervals.",
    "Cohen's κ is 1 when two people always agree, and 0 when they agree as often as chance would have it. Codes are "
    "matched by name. Two people who both see the suggestions agree more than they would alone, so turn those off "
    "for an independent check.",
)

_SHOWN = {True: "yes", False: "no", None: "not recorded"}
_EXAMPLE = 120  # characters
_NAMED = 5  # of the codes that tie for the commonest


def headline(confirmed: Sequence[CodedCase]) -> str:
    """A sentence on the commonest code of some cases, of which there must be at least one."""
    found = tally(confirmed)
    top = next(iter(found.values()))
    codes = [f"“{shortened(code)}”" for code, each in found.items() if len(each.cases) == len(top.cases)]
    if len(codes) > _NAMED + 1:
        codes[_NAMED:] = [f"{len(codes) - _NAMED:,} others"]
    lead = f"code is {codes[0]}, with" if len(codes) == 1 else f"codes are {joined(codes)}, each with"
    return (
        f"Of {counted(len(confirmed), 'coded case')}, the commonest {lead} {len(top.cases):,}: "
        f"{share_text(top.share, 0)}."
    )


def table(confirmed: Sequence[CodedCase], suggested: Sequence[CodedCase] = ()) -> pd.DataFrame:
    """Each code's count and share with an example. Confirmed and suggested cases have their own columns."""
    tallies = {
        kind: tally(cases) for kind, cases in (("confirmed", confirmed), ("suggested", suggested)) if cases
    }
    rows = []
    for code in dict.fromkeys(code for each in tallies.values() for code in each):
        row: dict[str, object] = {"code": code}
        for kind, by_code in tallies.items():
            found = by_code.get(code)
            row[kind] = len(found.cases) if found else 0
            row[f"share of {kind} (95% interval)"] = share_text(found.share, 0) if found else ""
        example = next(each[code].cases[0] for each in tallies.values() if code in each)
        rows.append(row | {"example": f"{shortened(example.claim, _EXAMPLE)} (id {example.id})"})
    return pd.DataFrame(rows)


def by_comparison(cases: Sequence[CodedCase]) -> dict[str, list[CodedCase]]:
    """Group cases under titles that name their outcome, corpus and models.

    Only cases of one title are counted together.
    """
    found = defaultdict(list)
    for case in cases:
        outcome = OUTCOME_TITLES[case.outcome]
        found[f"{outcome}, in {case.corpus}: {', '.join(case.predictions)}"].append(case)
    return found


def cases_table(cases: Sequence[CodedCase]) -> pd.DataFrame:
    """Every case with its code."""
    return pd.DataFrame(
        {"code": case.code, "outcome": OUTCOME_TITLES[case.outcome].lower()}
        | _described(case)
        | {"suggestion shown": _SHOWN[case.suggestion_shown]}
        for case in cases
    )


def pins_table(pins: Sequence[CodedCase]) -> pd.DataFrame:
    """Every pinned case with its category and note."""
    return pd.DataFrame({"category": pin.code, "note": pin.note} | _described(pin) for pin in pins)


def agreement_sentence(found: Agreement) -> str:
    """Sentences on how far two people agree, with any reason why their κ says less than it seems to."""
    same = found.shared - len(found.differing)
    said = f"You agree on {same:,} of the {counted(found.shared, 'case')} that both of you coded: {share_text(found.same, 0)}."
    if found.kappa is None:
        return f"{said} Cohen's κ is undefined, because both of you gave them all one and the same code."
    said += f" Cohen's κ is {found.kappa:z.2f}."
    if not found.codes_in_common:
        said += " You have no code in common. If you mean the same things, rename yours to match."
    elif 1 in found.codes_used:
        said += " One of you gave them all the same code, which makes κ zero however often you agree."
    if found.shared < FEW_SHARED:
        said += f" That is too few cases to trust it: code at least {FEW_SHARED} in common."
    return said


def suggestions_sentence(found: Agreement) -> str:
    """Sentences on how often each of two people was shown a suggested code, which can raise their κ."""
    if all(each[False] == found.shared for each in found.suggestions):
        return "Neither of you was shown a suggestion while coding these cases."
    clauses = [
        f"{who} shown a suggestion for {f'{each[True]:,}' if each[True] else 'none'} of them"
        if each[None] < found.shared
        else f"it was not recorded whether {who} shown suggestions"
        for who, each in zip(("you were", "they were"), found.suggestions, strict=True)
    ]
    for place, each in enumerate(found.suggestions):
        if 0 < each[None] < found.shared:
            clauses[place] += f" (not recorded for {each[None]:,})"
    return f"{', and '.join(clauses).capitalize()}. Suggestions can raise κ, so this may be no independent check."


def differences_table(found: Agreement) -> pd.DataFrame:
    """The cases to which two people gave different codes."""
    return pd.DataFrame(
        {"your code": case.code, "their code": theirs} | _described(case) for case, theirs in found.differing
    )


def _described(case: CodedCase) -> dict[str, str]:
    answers = "; ".join(f"{model}: {label}" for model, label in case.predictions.items())
    texts = {"claim": case.claim, "evidence": case.evidence, "gold": case.gold, "predictions": answers}
    return texts | {"corpus": case.corpus, "id": case.id}
