"""A masked text as a list of words and tags."""

from typing import NamedTuple

from delex.language.tokens import AnnotatedText
from delex.masking.detection.mentions import fold
from delex.masking.masked import MaskedText, Span


class Word(NamedTuple):
    """One token of a model's input: characters `start` to `end` of the original text."""

    text: str  # as typed, or the tag or pseudonym
    start: int
    end: int
    form: str  # in the letter case that its vector is looked up by
    lemma: str
    span: Span | None = None  # set for a tag or a pseudonym; text that only looks like one has none
    spelt: str = ""  # how a tag is spelt for a pretrained encoder, where that is not as it is shown


def words_of(annotated: AnnotatedText, masked: MaskedText, limit: int) -> list[Word]:
    """The words and tags of a masked text, to token `limit` of the original, so every masking is cut at one place."""
    words: list[Word] = []
    spans = iter(masked.spans)
    span, position = next(spans, None), 0

    def add_part(start: int, end: int) -> None:  # "km" of "5km", where "5" is masked
        if text := annotated.text[start:end]:
            words.append(Word(text, start, end, text, fold(text)))

    for token in annotated.tokens[:limit]:
        end = token.end
        if position <= token.start and (span is None or end <= span.start):
            words.append(Word(token.text, token.start, end, token.cased, fold(token.lemma)))
            continue
        position = max(position, token.start)
        while span is not None and span.start < end:
            add_part(position, span.start)
            if words and words[-1].end == span.start - 1 and words[-1].text.lower() == "an":
                article = masked.before(span, words[-1].start).strip()
                if article != words[-1].text:
                    words[-1] = words[-1]._replace(text=article, form=words[-1].form[0], lemma="a")
            shown, form = str(span.tag), span.tag.pseudonym
            words.append(Word(shown, span.start, span.end, form, fold(form) or f"<{shown}>", span))
            add_part(span.end - len(span.stop), span.end)
            position, span = span.end, next(spans, None)
        add_part(position, end)
    return words
