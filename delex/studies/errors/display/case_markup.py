"""One pair as each model read and judged it, as HTML."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from delex.corpora.corpus import corpus_title, whole_name
from delex.corpora.pairs import texts_of
from delex.display import markup
from delex.display.text import shortened
from delex.edits.partial_masks import Unit
from delex.language.bulk import Work, each_pair
from delex.masking.masked import MaskedPair, MaskedText, Span
from delex.masking.words import Word
from delex.nli.interface import NLIModel
from delex.progress import silent
from delex.scoring.evaluation import Scoreboard
from delex.studies.errors.casebook import Casebook, ExplainedAnswer
from delex.studies.errors.cause_finder import CauseFinder
from delex.studies.errors.display import causes

_UNREAD = '<span class="dx-unread"> […] </span>'
_FROM_A_FILE = "This is the pair as written. The file does not say what its model read."


def as_read(
    board: Scoreboard,
    models: Sequence[NLIModel],
    row: int,
    work: Work,
    lead: str = "",
    deciding: Sequence[Unit] = (),
    remarks: Sequence[str] = ("", ""),
) -> str:
    """A pair with a column for each model: the text that it read, and its answer.

    If no model read the whole pair as it was written, that text follows, folded away.

    Args:
        lead: HTML to stand first, in place of the right answer.
        deciding: the words to mark.
        remarks: for each model, HTML to stand below its answer.
    """
    pair, columns = board.corpus.pairs[row], []
    recognizers = [model.policy.recognizer for model in models]
    (annotated,) = each_pair(texts_of([pair]), replace(work, progress=silent), "", recognizers)
    inputs = [model.tokenize(annotated) if model.runs else None for model in models]
    marked = [[span for unit in deciding for span in unit.spans[side]] for side in (0, 1)]
    unmasked = MaskedPair(MaskedText(pair.claim, ()), MaskedText(pair.evidence, ()))
    written = markup.sides(escape(pair.claim), escape(pair.evidence), unmasked)
    for evaluation, read, remark in zip(board.on_shared_labels.evaluations, inputs, remarks, strict=False):
        texts, note, own = written, _FROM_A_FILE, evaluation.as_answered
        if read:
            claim, evidence = map(_words_read, (read.masked.claim, read.masked.evidence), read.words, marked)
            texts = markup.sides(claim, evidence, read.masked)
            note = " ".join(f"It read only {cut}." for cut in read.cuts)
        label, mark = markup.label(own.labels[own.predicted[row]]), "right" if own.is_right[row] else "wrong"
        said = f"<div>{escape(own.model)} says {label} ({mark})</div>"
        columns.append(f'<div>{texts}{said}{remark}<div class="dx-unread">{escape(note)}</div></div>')
    lead = (
        lead or f"The right answer to pair {escape(board.corpus.ids[row])} is {markup.label(str(pair.label))}"
    )
    card = f'<div class="dx-cause">{lead}</div><div class="dx-versions dx-small">{"".join(columns)}</div>'
    if all(read and (read.cuts or read.masked.claim.spans or read.masked.evidence.spans) for read in inputs):
        return f'{card}<details class="dx-small"><summary>The pair as written</summary>{written}</details>'
    return card


def with_cause(finder: CauseFinder, row: int, title: str = "") -> str:
    """A pair under the experiment that shows its cause, with the deciding words marked. `title` renames the cause."""
    diagnosis = finder.diagnoses[row]
    experiment = causes.sentence(diagnosis, finder.leans(row))
    lead = f"<b>{escape(title or causes.TITLES[diagnosis.cause])}.</b> {escape(experiment)}"
    return as_read(finder.board, finder.models, row, finder.work, lead, diagnosis.deciding)


def with_top_words(book: Casebook, row: int, answers: Sequence[ExplainedAnswer]) -> str:
    """A pair with the words that mattered most to each model, and a name of it that leans to a label."""
    remarks = [reasons(book, row, which, answer) for which, answer in enumerate(answers)]
    return as_read(book.paired.board, book.models, row, book.work, remarks=remarks) + lean(book, row)


def reasons(book: Casebook, row: int, which: int, answer: ExplainedAnswer) -> str:
    """What may lie behind one model's answer: a name that it follows, and the words that mattered most."""
    flag = '<b class="dx-flag">⚑ follows the name</b>' if book.follows[which][row] else ""
    return flag + (markup.top_words("Most important words", answer.top) if answer.top else "")


def lean(book: Casebook, row: int) -> str:
    """A sentence on the claim's name that leans most to a label, or nothing if none does so beyond chance."""
    name = book.shortcuts.leans[row]
    if name is None or not name.is_significant:
        return ""
    source = corpus_title(whole_name(book.counts.corpus))
    return escape(
        f"In {source}, claims that name “{shortened(name.entity)}” lean to {name.label}: {name.shares}."
    )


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
