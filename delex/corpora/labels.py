"""What labels mean, by name, across the schemes of different corpora."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from enum import Enum

from delex.errors import DelexError, setting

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
    Meaning.NEITHER: "notenoughinfo notenoughinformation notenoughevidence nei neutral unknown",
    Meaning.DISCUSS: "discuss discusses",
    Meaning.UNRELATED: "unrelated",
    Meaning.NOT_SUPPORTS: "nonentailment notentailment noentailment notentails notentailed no",
}
_MEANINGS = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
_WHOLE = re.compile(r"(-?\d+)[.,]0+")
_SEPARATORS = re.compile(r"[\s_-]+")
_LIST = re.compile(r"\[.*\]|\{.*\}|\(.*,.*\)")
_FRACTION = re.compile(r"[+-]?(?:\d*[.,]\d+|\d+(?:[.,]\d+)?e-\d+)")
_MAPPED = re.compile(r"[\s,]*([^=]+(?:=[^=,]*)*)=([^=,]*)(?:,[\s,]*|$)")  # the old label may hold commas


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
    coarse = {Meaning.NEITHER: neither, Meaning.NOT_SUPPORTS: {Meaning.REFUTES, *neither}}
    return coarse.get(meaning, {meaning})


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


def are_scores(cells: Collection[str]) -> bool:
    """Whether most of these distinct cells, leaving whole numbers aside, are numbers with a fraction."""
    others = [cell for cell in cells if not cell.removeprefix("-").isdigit()]
    return 2 * sum(bool(_FRACTION.fullmatch(cell)) for cell in others) >= len(others) > 0


def require_single_labels(owner: str, labels: Collection[str], remedy: str) -> None:
    """Refuse labels that are really lists, such as each annotator's vote."""
    if example := next(filter(_LIST.fullmatch, labels), None):
        raise DelexError(
            f"{owner} has lists, such as {example[:60]}, where one label is needed. If they are votes, put "
            f"each row's majority in a column. {remedy}"
        )


def require_few_labels(owner: str, labels: Collection[str], remedy: str) -> None:
    """Refuse a corpus or a model with more labels than can be scored and counted."""
    if len(labels) > MAX_LABELS:
        require_single_labels(owner, labels, remedy)
        kind = "scores in place of labels" if are_scores(labels) else "labels"
        raise DelexError(
            f"{owner} has {len(labels):,} different {kind}, and the limit is {MAX_LABELS}. {remedy}"
        )


def parse_label_map(text: str) -> dict[str, str]:
    """Read a mapping such as "0=entailment,1=neutral". Mapping a label to "-" makes its rows unlabelled."""
    items, start = [], 0
    while text[start:].strip(", "):
        if not (item := _MAPPED.match(text, start)) or not (item[1].strip() and item[2].strip()):
            raise DelexError(
                f"Cannot read {text[start:]!r} as a label mapping. Write it as 0=entailment,1=neutral."
            )
        items.append((item[1], item[2].strip()))
        start = item.end()
    return label_map_of(items)


def label_map_of(items: Iterable[tuple[object, str]]) -> dict[str, str]:
    """Make a mapping from each old label and its new name. Raises if a label is given twice."""
    mapping: dict[str, str] = {}
    for given, new in items:
        old = own_label(given) or ""
        if any(spelling in mapping for spelling in (old, f"label_{old}", old.removeprefix("label_"))):
            raise DelexError(f"The mapping names {old} more than once. Give each label one meaning.")
        mapping[old] = new
    return mapping


def check_label_map(owner: str, mapping: Mapping[str, str], labels: Collection[str]) -> list[str]:
    """Refuse a mapping that misspells one of these labels, and return a note on its other unused entries.

    Those are no error, since one mapping also serves a command's other files and its predictions.
    """
    unused = [old for old in mapping if old not in labels]
    for old in unused:
        for label in labels:
            if label not in mapping and not agrees(label, mapping[old].lower()) and _misspells(old, label):
                raise DelexError(
                    f"{owner} has no label {old}, but it has {label}. Write that in {setting('label_map')}."
                )
    return [f"{owner} has no label {old}, so the mapping of it changes no row." for old in unused]


def _misspells(written: str, label: str) -> bool:
    if meaning := meaning_of(written):
        return meaning is meaning_of(label)
    return not written[-1:].isdigit() and bool(get_close_matches(written, [label], cutoff=0.8))
