"""The report's sections on the user's own work: the counts of their codes, and the cases that they pinned."""

from collections.abc import Sequence

from delex.corpora.pairs import MAX_CHARACTERS
from delex.display.document import PairCard, PairCards, Section, Table
from delex.display.text import counted
from delex.studies.errors.codebook import Codebook, CodedCase
from delex.studies.errors.display import case_markup, codes
from delex.studies.errors.pins import SavedCases


def sections(saved: SavedCases) -> list[Section]:
    """A section for the codes and one for the pins, each only if there are any."""
    coded = [_coded(saved.codebook)] if saved.codebook.cases else []
    return [*coded, _pinned(saved.cases)] if saved.cases else coded


def _coded(codebook: Codebook) -> Section:
    findings, tables = [], []
    for number, (title, cases) in enumerate(codes.by_comparison(codebook.cases).items(), 1):
        findings.append(f"{title}. {codes.headline(cases)}")
        tables.append(
            Table(f"codes-{number}", f"Codes of {counted(len(cases), 'case')}. {title}", codes.table(cases))
        )
    every = counted(len(codebook.cases), "coded case")
    tables.append(Table("coded-cases", every, codes.cases_table(codebook.cases), is_on_page=False))
    note = (
        "These codes were confirmed or chosen on the Errors page. A suggestion that nobody confirmed is not counted. "
        "The shares hold for the other cases only if the coded ones are a fair sample of them."
    )
    return Section("Coded cases", findings, [note], tables, record={"cases": len(codebook.cases)})


def _pinned(pins: Sequence[CodedCase]) -> Section:
    cards = [
        PairCard(
            case_markup.pinned(pin, MAX_CHARACTERS),
            remarks=[(name, text) for name, text in (("Category", pin.code), ("Note", pin.note)) if text],
        )
        for pin in pins
    ]
    note = "Each case names its own corpus and models, with the answers that they gave when it was pinned."
    title = counted(len(pins), "pinned case")
    blocks = PairCards(title, cards), Table("pinned", title, codes.pins_table(pins), is_on_page=False)
    return Section("Pinned cases", notes=[note], blocks=blocks, record={"cases": len(pins)})
