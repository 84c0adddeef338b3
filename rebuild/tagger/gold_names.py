"""Read the corpora whose names people labelled: CrossNER, WikiGold, Universal NER and WNUT 2017."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from delex import paths
from delex.errors import DelexError
from delex.language.lexicon import lexicon
from rebuild.tagger.examples import ANY_LABEL, OTHER_LABELS, Example, NameSpan, names_in

# Our labels, and the corpora's that allow them. Any other, such as a genre or a chemical, is for what may be no name.
_ALLOWED = {
    "PERSON": "PER person politician writer musicalartist scientist researcher",
    "LOC": "LOC location country astronomicalobject",
    "ORG": "ORG organisation politicalparty band university corporation group",
    "ORG WORK_OF_ART": "academicjournal magazine",
    "ORG EVENT": "conference",
    "EVENT": "event election",
    "WORK_OF_ART": "book album song poem award creative-work",
    "PRODUCT": "product programlang",
    " ".join(OTHER_LABELS): "MISC misc",
}
_LABELS = {theirs: frozenset(ours.split()) for ours, listed in _ALLOWED.items() for theirs in listed.split()}
_WRITTEN_FREELY = ("wnut17train", "en_ewt")  # where a name may be in lower case


def gold_names() -> Iterator[Example]:
    """The sentences of every corpus, but for those of Universal NER that are also STREUSLE's."""
    folder = (paths.data_folder() or paths.home() / "corpora") / "names"
    if not (files := sorted(folder.rglob("*.gz"))):
        raise DelexError(
            f"The tagger learns from gold names. Put the files that docs/credits.md lists in {folder}."
        )
    for file in files:
        for block in (
            gzip.decompress(file.read_bytes()).decode().replace("\n\t\n", "\n\n").strip().split("\n\n")
        ):
            if "# sent_id = reviews" not in block and "-DOCSTART-" not in block:
                yield _example(file, block)


def _example(file: Path, block: str) -> Example:
    is_universal = ".iob2" in file.name
    lines = [line for line in block.splitlines() if not (is_universal and line.startswith("#"))]
    rows = [cells for line in lines if len(cells := line.split()[1:3] if is_universal else line.split()) == 2]
    text, spans, before = "", list[tuple[int, int, str]](), "O"
    for word, tag in rows:
        if tag.startswith("I-") and tag[2:] == before[2:]:
            spans[-1] = spans[-1][0], len(text) + len(word), tag[2:]
        elif tag != "O":
            spans.append((len(text), len(text) + len(word), tag[2:]))
        text, before = f"{text}{word} ", tag
    names = []
    for start, end, theirs in spans:
        words = text[start:end].split()
        ends_as_a_name = not words[-1].islower() or file.name.startswith(_WRITTEN_FREELY)
        is_a_topic = theirs == "misc" and len(words) == 1 and lexicon().usage(words[0]) != "name"
        if theirs in _LABELS and ends_as_a_name and not is_a_topic:
            names.append(NameSpan(start, end, _LABELS[theirs]))
        elif not text[start:end].islower():  # "2010 United Kingdom general election", or "Nu metal"
            names.append(NameSpan(start, end, ANY_LABEL, is_exact=False))
    return Example(text.rstrip(), names_in(text, names), unmarked=OTHER_LABELS)
