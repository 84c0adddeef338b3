"""The report's section of the cases that the user pinned, with their notes."""

from collections.abc import Sequence

from delex.analysis.errors.pins import Pin, table
from delex.corpora.pairs import MAX_CHARACTERS
from delex.render import case_markup
from delex.render.text import counted
from delex.report.document import PairCard, PairCards, Section, Table


def section(pins: Sequence[Pin]) -> Section:
    cards = [
        PairCard(
            case_markup.pinned(pin, MAX_CHARACTERS),
            remarks=[(name, text) for name, text in (("Category", pin.category), ("Note", pin.note)) if text],
        )
        for pin in pins
    ]
    note = "Each case names its own corpus and models, with the answers that they gave when it was pinned."
    title = counted(len(pins), "pinned case")
    blocks = PairCards(title, cards), Table("pinned", title, table(pins), is_on_page=False)
    return Section("Pinned cases", notes=[note], blocks=blocks, record={"cases": len(pins)})
