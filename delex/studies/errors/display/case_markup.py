"""The cases of a comparison, and pinned ones, as HTML."""

from collections.abc import Callable, Sequence
from html import escape

from delex.corpora.corpus import corpus_title, whole_name
from delex.display import markup
from delex.display.text import shortened
from delex.language.bulk import Work
from delex.masking.masked import MaskedPair, MaskedText, Span
from delex.masking.words import Word
from delex.nli.interface import NLIModel
from delex.studies.errors.casebook import Case, Casebook, inputs_of
from delex.studies.errors.codebook import CodedCase
from delex.studies.errors.display import causes
from delex.studies.errors.paired_predictions import PairedPredictions

_SHOWN = 300  # characters of a text in a list
_UNREAD = '<span class="dx-unread"> […] </span>'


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


def to_code(book: Casebook, row: int, suggestion: str) -> str:
    """A pair as each model read it. With a suggested code, it also has the experiment behind that and its deciding words."""
    if not suggestion:
        return as_read(book.paired, book.models, row, book.work)
    found = book.causes.found[row]
    marked = [[span for unit in found.deciding for span in unit.spans[side]] for side in (0, 1)]
    said = escape(causes.sentence(found, book.causes.leans(row)))
    lead = f'<div class="dx-cause"><b>{escape(suggestion)}.</b> {said}</div>'
    return lead + as_read(book.paired, book.models, row, book.work, marked)


def as_read(
    paired: PairedPredictions,
    models: Sequence[NLIModel],
    row: int,
    work: Work,
    marked: Sequence[Sequence[Span]] = ((), ()),
) -> str:
    """A pair as each model read it, with their answers. `marked` has the spans to mark in the claim and the evidence.

    If no model read the whole pair as it was written, that text follows, folded away.
    """
    pair, columns = paired.corpus.pairs[row], []
    inputs = inputs_of(models, pair, work)
    written = markup.sides(
        escape(pair.claim),
        escape(pair.evidence),
        MaskedPair(MaskedText(pair.claim, ()), MaskedText(pair.evidence, ())),
    )
    for name, said, read in zip(paired.names, paired.answers(row), inputs, strict=True):
        texts, notes = written, ["This is the pair as written. The file does not say what its model read."]
        if read:
            claim, evidence = map(_words_read, (read.masked.claim, read.masked.evidence), read.words, marked)
            texts, notes = (
                markup.sides(claim, evidence, read.masked),
                [f"It read only {cut}." for cut in read.cuts],
            )
        note = f'<div class="dx-unread">{escape(" ".join(notes))}</div>'
        columns.append(f"<div>{texts}<div>{escape(name)} says {markup.label(said)}</div>{note}</div>")
    lead = f'<div class="dx-cause">The right answer to pair {escape(paired.corpus.ids[row])} is {markup.label(str(pair.label))}</div>'
    is_changed = all(
        read and (read.cuts or read.masked.claim.spans or read.masked.evidence.spans) for read in inputs
    )
    whole = f'<details class="dx-small"><summary>The pair as written</summary>{written}</details>'
    return f'{lead}<div class="dx-versions dx-small">{"".join(columns)}</div>{whole if is_changed else ""}'


def _words_read(text: MaskedText, words: Sequence[Word], marked: Sequence[Span]) -> str:
    """The words that a model read of one text, as HTML, with […] for each stretch that it did not."""
    parts, position = list[str](), 0
    for word in words:
        gap = text.original[position : word.start]
        piece = markup.chip(word.span.tag, text.words(word.span)) if word.span else escape(word.text)
        if any(word.start < span.end and span.start < word.end for span in marked):
            piece = f'<mark class="dx-deciding">{piece}</mark>'
        parts += _UNREAD if gap.strip() else gap, piece
        position = word.end
    return "".join(parts) + (_UNREAD if text.original[position:].strip() else "")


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
