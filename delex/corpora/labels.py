"""What labels mean, by name, across the schemes of different corpora."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from enum import Enum

from delex.errors import DelexError

MAX_LABELS = 100
NO_LABEL = "(no label)"  # a model's reply that names none. It is never right, and never a changed verdict
MINUS_ONE = "-1"  # marks an unlabelled row, as Hugging Face's corpora do, unless it is mapped


class Meaning(Enum):
    """What a label says, whatever a corpus calls it."""

    SUPPORTS = "supports"
    REFUTES = "refutes"
    NEITHER = "not enough info"
    DISCUSS = "discuss"  # FNC-1 divides NEITHER into this and UNRELATED
    UNRELATED = "unrelated"
    NOT_SUPPORTS = "non-entailment"  # two-way sets join REFUTES and NEITHER


_NAMES = {
    Meaning.SUPPORTS: "supports support supported agree agrees entailment entails entailed yes",
    Meaning.REFUTES: "refutes refute refuted disagree disagrees contradiction contradicts contradict",
    Meaning.NEITHER: "notenoughinfo notenoughinformation nei neutral unknown",
    Meaning.DISCUSS: "discuss discusses",
    Meaning.UNRELATED: "unrelated",
    Meaning.NOT_SUPPORTS: "nonentailment notentailment noentailment notentails notentailed no",
}
_MEANINGS = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
_WHOLE = re.compile(r"(-?\d+)[.,]0+")
_SEPARATORS = re.compile(r"[\s_-]+")


def meaning_of(label: str) -> Meaning | None:
    """What a label means. None for one, such as "1" or "mixture", that only the user can explain."""
    return _MEANINGS.get(_SEPARATORS.sub("", label.casefold()))


def agrees(first: str, second: str) -> bool:
    """Whether two schemes' labels can be the same answer, as "not enough info" and "discuss" can."""
    meanings = meaning_of(first), meaning_of(second)
    if meanings[0] is None or meanings[1] is None:
        return first == second
    return not _covered(meanings[0]).isdisjoint(_covered(meanings[1]))


def _covered(meaning: Meaning) -> set[Meaning]:
    neither = {Meaning.DISCUSS, Meaning.UNRELATED}
    return {Meaning.NEITHER: neither, Meaning.NOT_SUPPORTS: {Meaning.REFUTES, *neither}}.get(
        meaning, {meaning}
    )


def plain_cell(value: object) -> str:
    """A cell as text, without spare spaces. A spreadsheet's 1.0 is the label or the id 1."""
    text = "" if value is None or value != value else " ".join(str(value).split())
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def own_label(value: object) -> str | None:
    """A label in the file's own words, in lower case. None for a blank or "-"."""
    label = unicodedata.normalize("NFC", plain_cell(value).lower())
    if (plain := unicodedata.normalize("NFKC", label).rstrip(".")) != label and meaning_of(plain):
        return plain
    return None if label in ("", "-") else label


def clean_label(value: object) -> str | None:
    """A cell's label as `own_label` gives it, or None for -1, which also means unlabelled."""
    label = own_label(value)
    return None if label == MINUS_ONE else label


def mapped_label(value: object, mapping: Mapping[str, str]) -> str | None:
    """A cell's label under the user's mapping. None means unlabelled."""
    label = own_label(value) or ""
    return own_label(mapping[label]) if label and label in mapping else clean_label(label)


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Sort distinct labels from support to refutation to the rest, so that every table reads alike."""
    order = [*Meaning, None]
    return tuple(sorted(set(labels), key=lambda label: (order.index(meaning_of(label)), label)))


def require_few_labels(owner: str, labels: Collection[str], remedy: str) -> None:
    """Refuse a corpus or a model with more labels than can be scored and counted."""
    if len(labels) > MAX_LABELS:
        raise DelexError(
            f"{owner} has {len(labels):,} different labels, and the limit is {MAX_LABELS}. {remedy}"
        )


def parse_label_map(text: str) -> dict[str, str]:
    """Read a mapping such as "0=entailment,1=neutral". Mapping a label to "-" makes its rows unlabelled."""
    mapping = {}
    for item in filter(str.strip, text.split(",")):
        old, equals, new = item.rpartition("=")
        if not (equals and old.strip() and new.strip()):
            raise DelexError(f"Cannot read {item!r} as a label mapping. Write it as 0=entailment,1=neutral.")
        mapping[own_label(old) or ""] = new.strip()
    return mapping
