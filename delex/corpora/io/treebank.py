"""Turn Penn Treebank tokens, as in FEVER's evidence, back into text as people type it."""

import re

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "-COLON-": ":",
}
_ESCAPE = re.compile("|".join(_ESCAPES))
_SIGNS = re.compile(rf"{_ESCAPE.pattern}|``| (?:[.,;!?]|''|'s|--)(?!\S)")
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"`` ?", '"'),
        (r" ?''", '"'),
        (r"` ?", "'"),
        (r"(?<=\d) -- (?=\d+\b(?! [JFMASOND][a-z]+ \d))", "–"),
        (r"(?<!\S)--(?!\S)", "–"),
        (r"\b([Cc]an) not\b", r"\1not"),
        (r"(?i) (n't|'(?:s|m|d|re|ve|ll))\b", r"\1"),
        (r" '(?!\w)", "'"),
        (r"\. \.$", "."),
        (r" ([,;:!?%)\]}]|\.(?!\w))", r"\1"),
        (r"([(\[{]) ", r"\1"),
        (r"([$£€¥#]) (?=\d)", r"\1"),
    )
]


def detokenize(sentence: str) -> str:
    """Undo Treebank's escapes and spacing in one sentence."""
    sentence = _ESCAPE.sub(lambda match: _ESCAPES[match[0]], sentence)
    for pattern, replacement in _REPAIRS:
        sentence = pattern.sub(replacement, sentence)
    return sentence


def is_tokenized(sentence: str) -> bool:
    return bool(_SIGNS.search(sentence))
