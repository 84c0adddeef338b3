"""Find the columns that hold a pair's text again, and so would show what masking hides."""

import re
from collections.abc import Collection, Iterable

from delex.corpora.corpus import Row
from delex.corpora.io.columns import SENTENCE, Columns, listed, prose_rank, steps_of, words_of
from delex.corpora.io.nested import texts_in, without
from delex.errors import DelexError, setting

_WORD = re.compile(r"[^\W_]+")
_SHARE = 0.8  # of a text's words, which a parse or a list of tokens has though it splits some differently
_PASSAGE = 4  # words


def copies_of_text(rows: Iterable[Row], columns: Columns, keep: Collection[str] = ()) -> list[str]:
    """The columns that hold the text again in any of these rows, but for those that the user asks to `keep`.

    Such a column has the words of the claim or the evidence, as a parse or a prompt does, or a passage from one. Or it
    is named after one and holds a sentence, as claim_de does. Or it is the rest of a nested column that a text is from.
    """
    names: dict[str, bool] = {}
    for pair, fields, _ in rows:
        paths = columns.text_paths(fields)
        texts: list[list[str]] = []  # the words of each, once they are needed
        for name, value in fields.items():
            if names.setdefault(name, False) or name in (*paths, columns.label, columns.split):
                continue
            if inside := [steps for column, *steps in map(steps_of, paths) if column == name]:
                for steps in inside:
                    value = without(value, steps)
                names[name] = any(any(map(str.isalpha, text)) for text in texts_in(value))
            elif len(words := _words(cell := " ".join(texts_in(value)))) > 1:
                texts = texts or [_words(pair.claim), _words(pair.evidence)]
                is_named = prose_rank(cell) == SENTENCE and any(_is_named_after(name, p) for p in paths)
                names[name] = is_named or any(_repeats(words, text) for text in texts)
    if unknown := [name for name in keep if name not in names]:
        raise DelexError(
            f"There is no column {listed(unknown)} to keep. The columns are: {listed(list(names))}."
        )
    return [name for name, is_copy in names.items() if is_copy and name not in keep]


def left_out_sentence(names: Collection[str]) -> str:
    return (
        f"These columns hold the original text or a part of it, and are left out: {', '.join(names)}. "
        f"To keep one as it is, name it with {setting('keep_column')}."
    )


def _is_named_after(name: str, path: str) -> bool:
    own, words = words_of(steps_of(path)[0]), words_of(name)
    return bool(own) and own in (words[: len(own)], words[-len(own) :])


def _repeats(cell: list[str], text: list[str]) -> bool:
    """Whether a cell's words are most of a text's, or a passage from it."""
    distinct = set(text)
    if len(distinct) > 1 and len(distinct.intersection(cell)) >= _SHARE * len(distinct):
        return True
    return len(cell) >= _PASSAGE and "".join(cell) in "".join(text)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
