"""The cases of a comparison, and pinned ones, as HTML."""

from html import escape

from delex.analysis.errors.error_tables import Case, Casebook
from delex.analysis.errors.pins import Pin
from delex.render import markup
from delex.render.text import shortened

_SHOWN = 300  # characters of a text in a list


def summary(book: Casebook, case: Case) -> str:
    """A pair, with each model's answer and top tokens, and its most biased entity."""
    pair = book.paired.corpus.pairs[case.row]
    cells = [
        ("claim", f"{escape(shortened(pair.claim, _SHOWN))}<br>gold: {markup.label(str(pair.label))}"),
        ("evidence", escape(shortened(pair.evidence, _SHOWN))),
    ]
    for which, name in enumerate(book.paired.names):
        tokens = ", ".join(escape(shortened(token, 30)) for token in case.found[which].top)
        cells.append((name, f"{answer(book, case, which)}<br>{tokens}"))
    return markup.fields([*cells, ("most biased entity", lean(book, case))])


def answer(book: Casebook, case: Case, which: int) -> str:
    mark = ' <b class="dx-flag">⚑ follows the name</b>' if book.follows[which][case.row] else ""
    return markup.label(book.paired.answers(case.row)[which]) + mark


def lean(book: Casebook, case: Case) -> str:
    found = book.shortcuts.leans[case.row]
    if found is None:
        return f"None is common in {escape(book.shortcuts.source)}."
    verb = f"leans to {escape(found.label)}" if found.is_significant else "leans no more than chance would"
    return f"<b>{escape(shortened(found.entity))}</b> {verb}<br>{escape(found.shares)}"


def pinned(pin: Pin, length: int = _SHOWN) -> str:
    """A pinned pair, each side cut to `length` characters, with its gold label and the models' answers."""
    verdicts = [("gold", pin.gold), *pin.predictions.items()]
    cells = [
        (f"{pin.corpus}, id {pin.id}", escape(shortened(pin.claim, length))),
        ("evidence", escape(shortened(pin.evidence, length))),
    ]
    return markup.fields([*cells, *((name, markup.label(label)) for name, label in verdicts)])
