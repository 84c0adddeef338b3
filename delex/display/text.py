"""Keep users' text as text wherever Streamlit would read Markdown."""

import re
from collections.abc import Iterable

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, icons and arrows even when they are escaped.
_SHORTHAND = re.compile(r":(?=[\w+/-]+:)|(?:(?<=\s)|^)[<>~-](?=[-=>]>?(?:\s|$))")
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Escape a text, on one line, so that Markdown shows it as it is."""
    unbroken = _SHORTHAND.sub(rf"\g<0>{_WORD_JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unbroken)


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(number: int, thing: str) -> str:
    """A number of things, as in "1 pair" and "1,000 pairs"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def joined(texts: Iterable[str], mark: str = ",") -> str:
    """A list in words: "a, b and c". With another `mark` between them, such as ";", the last has one too."""
    *others, last = [*texts] or [""]
    return f"{f'{mark} '.join(others)}{mark.strip(',')} and {last}" if others else last
