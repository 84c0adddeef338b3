"""OA-NER's names and links against the gold entities and coreference of GUM's dev split.

Run with --faults to list each one. The file is `gum/en_gum-ud-dev.conllu[.gz]` in DELEX_DATA.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from delex import paths
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work, map_pairs
from delex.masking.masked import MaskedText, Tag
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, Policy

_GOLD_TYPES = {"person": "person", "place": "location", "organization": "organization"}
_NAME_TYPES = ("person", "location", "organization", "misc")
_ORDINARY = ("NOUN", "VERB", "ADV")
# GUM tags a bare title as a proper noun, and the masking rules leave it as text.
_TITLES = frozenset(
    """chairman director dr. emperor general governor judge justice king mayor minister president prince
    professor protector queen secretary senator speaker""".split()
)
_EARLIER = 3  # each sentence with a name is the claim for so many before it
_NEUTRAL_CLAIM = "It is so."
_MARK = re.compile(r"\((?P<opens>\d+)-(?P<type>[a-z]+)[^()]*(?P<alone>\))?|(?P<closes>\d+)\)")


class Word(NamedTuple):
    form: str
    start: int
    pos: str
    head: int  # its index; -1 for the root
    relation: str


class Gold(NamedTuple):
    """A mention of an entity: the indices of its words, and of the one that heads them."""

    entity: str
    type: str
    words: range
    head: int


@dataclass(frozen=True)
class Sentence:
    document: int
    text: str
    words: list[Word]
    proper: list[Gold]  # mentions headed by a proper noun

    @property
    def names(self) -> list[Gold]:
        """The outermost of a person, place or organization, less bare titles and coordinations."""
        return [
            gold
            for gold in self.proper
            if gold.type in _GOLD_TYPES
            and not any(set(gold.words) < set(other.words) for other in self.proper)
            and self.words[gold.head].form.lower() not in _TITLES
            and not self._is_coordination(gold)
        ]

    def spelt(self, gold: Gold) -> str:
        return " ".join(self.words[index].form for index in gold.words)

    def tag(self, masked: MaskedText, index: int) -> Tag | None:
        return next((s.tag for s in masked.spans if s.start <= self.words[index].start < s.end), None)

    def _is_coordination(self, gold: Gold) -> bool:
        conjuncts = [index for index, word in enumerate(self.words) if word.relation == "conj"]
        return any(self.words[index].head == gold.head for index in conjuncts) and any(
            index in gold.words[1:] for index in conjuncts
        )


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[tuple[str, str, str]] = field(default_factory=list)

    def add(self, outcome: str, *shown: str) -> None:
        """An outcome that is shown is a fault."""
        self.counts[outcome] += 1
        if shown:
            self.faults.append((outcome, shown[0], shown[1]))

    def figures(self) -> dict[str, tuple[int, int]]:
        """Each as a count and its total."""
        counts = self.counts
        return {
            "names leaked": (counts["leak"], counts["leak"] + counts["masked"]),
            "names mistyped": (counts["mistyped"], counts["masked"]),
            "ordinary words swallowed": (counts["swallowed"], counts["swallowed"] + counts["kept"]),
            "link precision": (counts["link"], counts["link"] + counts["false link"]),
            "link recall": (counts["link"], counts["link"] + counts["missed link"]),
        }


def gum_file() -> Path | None:
    folder = (paths.data_folder() or paths.home() / "corpora") / "gum"
    return next(folder.glob("en_gum-ud-dev.conllu*"), None)


def read_sentences(conllu: str) -> Iterator[Sentence]:
    document = 0
    for block in conllu.strip().split("\n\n"):
        document += "# newdoc id" in block
        text = block.partition("# text = ")[2].partition("\n")[0]
        rows = [cells for line in block.split("\n") if (cells := line.split("\t"))[0].isdigit()]
        words, position = [], 0
        for cells in rows:
            start = max(text.find(cells[1], position), position)
            words.append(Word(cells[1], start, cells[3], int(cells[6]) - 1, cells[7]))
            position = start + len(cells[1])
        mentions = _mentions([cells[9] for cells in rows], words)
        yield Sentence(document, text, words, [m for m in mentions if words[m.head].pos == "PROPN"])


def _mentions(notes: Sequence[str], words: Sequence[Word]) -> Iterator[Gold]:
    unclosed: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for index, note in enumerate(notes):
        for mark in _MARK.finditer(f"|{note}".partition("|Entity=")[2].partition("|")[0]):
            entity = mark["opens"] or mark["closes"]
            if mark["opens"]:
                unclosed[entity].append((index, mark["type"]))
            if (mark["alone"] or mark["closes"]) and unclosed[entity]:
                first, type_ = unclosed[entity].pop()
                span = range(first, index + 1)
                yield Gold(entity, type_, span, next(i for i in span if words[i].head not in span))


def score(sentences: Sequence[Sentence], work: Work, policy: Policy = OANER) -> Tally:
    tally = Tally()
    mask, recognizers = partial(mask_pair, policy=policy), [policy.recognizer]
    alone = map_pairs(mask, [(_NEUTRAL_CLAIM, s.text) for s in sentences], work, recognizers)
    for sentence, masked in zip(sentences, alone, strict=True):
        _score_names(sentence, masked.evidence, tally)

    pairs = []
    for _, document in groupby(sentences, lambda sentence: sentence.document):
        named = [sentence for sentence in document if sentence.names]
        pairs += [(s, earlier) for n, s in enumerate(named) for earlier in named[:n][-_EARLIER:]]
    maskings = map_pairs(mask, [(c.text, e.text) for c, e in pairs], work, recognizers)
    for (claim, evidence), pair in zip(pairs, maskings, strict=True):
        for one, other in product(claim.names, evidence.names):
            tag = claim.tag(pair.claim, one.head)
            is_joined = tag is not None and tag == evidence.tag(pair.evidence, other.head)
            if is_joined != (one.entity == other.entity):
                tally.add(
                    "false link" if is_joined else "missed link", claim.spelt(one), evidence.spelt(other)
                )
            elif is_joined:
                tally.add("link")
    return tally


def _score_names(sentence: Sentence, masked: MaskedText, tally: Tally) -> None:
    for name in sentence.names:
        if tag := sentence.tag(masked, name.head):
            tally.add("masked")
            if tag.type != _GOLD_TYPES[name.type]:
                tally.add("mistyped", f"{sentence.spelt(name)} as {tag.type}", sentence.text)
        else:
            tally.add("leak", sentence.words[name.head].form, sentence.text)
    in_names = {index for gold in sentence.proper for index in gold.words}
    for index, word in enumerate(sentence.words):
        if word.pos in _ORDINARY and index not in in_names:
            if (tag := sentence.tag(masked, index)) and tag.type in _NAME_TYPES:
                tally.add("swallowed", word.form, sentence.text)
            else:
                tally.add("kept")


def score_file(file: Path, work: Work, policy: Policy = OANER) -> Tally:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return score(list(read_sentences(content.decode())), work, policy)


def main() -> None:
    if not (file := gum_file()):
        sys.exit("Put en_gum-ud-dev.conllu, from UniversalDependencies/UD_English-GUM, in DELEX_DATA/gum.")
    tally = score_file(file, Work(DiskStore()))
    if "--faults" in sys.argv:
        for fault, count in Counter(sorted(tally.faults)).items():
            print(count, *fault, sep=" | ")
    for name, (count, total) in tally.figures().items():
        print(f"{name}: {count / total:.2%} ({count:,} of {total:,})")


if __name__ == "__main__":
    main()
