"""The cases of a comparison, and pinned ones, as HTML."""

from collections.abc import Callable
from html import escape

from delex.corpora.corpus import corpus_title, whole_name
from delex.display import markup
from delex.display.text import shortened
from delex.studies.errors.casebook import Case, Casebook
from delex.studies.errors.codebook import CodedCase

_SHOWN = 300  # characters of a text in a list


def summary(book: Casebook, case: Case) -> str:
    """A pair as each model read it, with their answers and top tokens, and a name of it that leans to a label."""
    pair, columns = book.paired.corpus.pairs[case.row], []
    for which, (name, found) in enumerate(zip(book.paired.names, case.found, strict=True)):
        texts = [escape(shortened(text, _SHOWN)) for text in (pair.claim, pair.evidence)]
        read = markup.masked_pair(found.importance.read.masked) if found.importance else "<br>".join(texts)
        top = markup.top_words("Most important words", found.top) if found.top else ""
        columns.append(f"<div>{read}<div>{escape(name)} says {answer(book, case, which)}</div>{top}</div>")
    lead = f"The right answer is {markup.label(str(pair.label))} {lean(book, case)}"
    return f'<div class="dx-cause">{lead}</div><div class="dx-versions dx-small">{"".join(columns)}</div>'


def answer(book: Casebook, case: Case, which: int) -> str:
    mark = ' <b class="dx-flag">⚑ follows the name</b>' if book.follows[which][case.row] else ""
    return markup.label(book.paired.answers(case.row)[which]) + mark


def lean(book: Casebook, case: Case) -> str:
    """A sentence on the claim's name that leans most to a label, or nothing if none does so beyond chance."""
    found = book.shortcuts.leans[case.row]
    if found is None or not found.is_significant:
        return ""
    said = f"In {corpus_title(whole_name(book.shortcuts.source))}, claims that name “{shortened(found.entity)}” lean to {found.label}"
    return escape(f"{said}: {found.shares}.")


def pinned(pin: CodedCase, length: int = _SHOWN, title: Callable[[str], str] = str) -> str:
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
