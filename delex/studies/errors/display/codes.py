"""A person's codes and pins as sentences, tables and sections of a report, and their agreement with a second person's."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from html import escape

import pandas as pd

from delex.corpora.corpus import corpus_title
from delex.corpora.pairs import MAX_CHARACTERS
from delex.display import markup
from delex.display.document import PairCard, PairCards, Section, Table
from delex.display.estimates import share_text
from delex.display.text import counted, joined, shortened
from delex.studies.errors.codebook import FEW_SHARED, Agreement, Codebook, CodedCase, tally
from delex.studies.errors.paired_predictions import OUTCOME_TITLES
from delex.studies.errors.pins import SavedCases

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
_SHOWN_TEXT = 300  # characters of a pin's text in a list
_NAMED = 5  # of the codes that tie for the commonest


def headline(confirmed: Sequence[CodedCase]) -> str:
    """A sentence on the commonest code of some cases, of which there must be at least one."""
    tallies = tally(confirmed)
    top = next(iter(tallies.values()))
    codes = [f"“{shortened(code)}”" for code, each in tallies.items() if len(each.cases) == len(top.cases)]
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
    by_title = defaultdict(list)
    for case in cases:
        outcome = OUTCOME_TITLES[case.outcome]
        by_title[f"{outcome}, in {case.corpus}: {', '.join(case.predictions)}"].append(case)
    return by_title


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


def agreement_sentence(agreed: Agreement) -> str:
    """Sentences on how far two people agree, with any reason why their κ says less than it seems to."""
    same = agreed.shared - len(agreed.differing)
    said = f"You agree on {same:,} of the {counted(agreed.shared, 'case')} that both of you coded: {share_text(agreed.same, 0)}."
    if agreed.kappa is None:
        return f"{said} Cohen's κ is undefined, because both of you gave them all one and the same code."
    said += f" Cohen's κ is {agreed.kappa:z.2f}."
    if not agreed.codes_in_common:
        said += " You have no code in common. If you mean the same things, rename yours to match."
    elif 1 in agreed.codes_used:
        said += " One of you gave them all the same code, which makes κ zero however often you agree."
    if agreed.shared < FEW_SHARED:
        said += f" That is too few cases to trust it: code at least {FEW_SHARED} in common."
    return said


def suggestions_sentence(agreed: Agreement) -> str:
    """Sentences on how often each of two people was shown a suggested code, which can raise their κ."""
    if all(each[False] == agreed.shared for each in agreed.suggestions):
        return "Neither of you was shown a suggestion while coding these cases."
    clauses = [
        f"{who} shown a suggestion for {f'{each[True]:,}' if each[True] else 'none'} of them"
        if each[None] < agreed.shared
        else f"it was not recorded whether {who} shown suggestions"
        for who, each in zip(("you were", "they were"), agreed.suggestions, strict=True)
    ]
    for place, each in enumerate(agreed.suggestions):
        if 0 < each[None] < agreed.shared:
            clauses[place] += f" (not recorded for {each[None]:,})"
    return f"{', and '.join(clauses).capitalize()}. Suggestions can raise κ, so this may be no independent check."


def differences_table(agreed: Agreement) -> pd.DataFrame:
    """The cases to which two people gave different codes."""
    return pd.DataFrame(
        {"your code": case.code, "their code": theirs} | _described(case) for case, theirs in agreed.differing
    )


def pinned(pin: CodedCase, length: int = _SHOWN_TEXT, title: Callable[[str], str] = str) -> str:
    """A pinned pair with its right answer and the models' verdicts, as HTML.

    Each text is cut to `length` characters. `title` gives the name to show for a model's id.
    """
    verdicts = [
        ("right answer", pin.gold),
        *((title(model), said) for model, said in pin.predictions.items()),
    ]
    cells = [
        (f"claim (pair {pin.id} of {corpus_title(pin.corpus)})", escape(shortened(pin.claim, length))),
        ("evidence", escape(shortened(pin.evidence, length))),
    ]
    return markup.fields([*cells, *((name, markup.label(label)) for name, label in verdicts)])


def sections(saved: SavedCases) -> list[Section]:
    """A section for the codes and one for the pins, each only if there are any."""
    coded = [_coded(saved.codebook)] if saved.codebook.cases else []
    return [*coded, _pinned(saved.cases)] if saved.cases else coded


def _coded(codebook: Codebook) -> Section:
    findings, tables = [], []
    for number, (title, cases) in enumerate(by_comparison(codebook.cases).items(), 1):
        findings.append(f"{title}. {headline(cases)}")
        tables.append(
            Table(f"codes-{number}", f"Codes of {counted(len(cases), 'case')}. {title}", table(cases))
        )
    every = counted(len(codebook.cases), "coded case")
    tables.append(Table("coded-cases", every, cases_table(codebook.cases), is_on_page=False))
    note = (
        "These codes were confirmed or chosen on the Errors page. A suggestion that nobody confirmed is not counted. "
        "The shares hold for the other cases only if the coded ones are a fair sample of them."
    )
    return Section("Coded cases", findings, [note], tables, record={"cases": len(codebook.cases)})


def _pinned(pins: Sequence[CodedCase]) -> Section:
    cards = [
        PairCard(
            pinned(pin, MAX_CHARACTERS),
            remarks=[(name, text) for name, text in (("Category", pin.code), ("Note", pin.note)) if text],
        )
        for pin in pins
    ]
    note = "Each case names its own corpus and models, with the answers that they gave when it was pinned."
    title = counted(len(pins), "pinned case")
    blocks = PairCards(title, cards), Table("pinned", title, pins_table(pins), is_on_page=False)
    return Section("Pinned cases", notes=[note], blocks=blocks, record={"cases": len(pins)})


def _described(case: CodedCase) -> dict[str, str]:
    answers = "; ".join(f"{model}: {label}" for model, label in case.predictions.items())
    texts = {"claim": case.claim, "evidence": case.evidence, "gold": case.gold, "predictions": answers}
    return texts | {"corpus": case.corpus, "id": case.id}
