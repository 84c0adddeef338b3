"""Compile what policies need of WordNet: each word's hypernyms, and a list of medical terms."""

import json
import lzma
from pathlib import Path
from typing import Any

from delex import paths
from delex.language.wordnet.hypernyms import HYPERNYMS_FILE
from delex.masking.term_lists import MEDICAL_FILE, type_name
from rebuild.language.nltk_data import wordnet

_MEDICAL = {
    "disease": ("ill_health.n.01", "disorder.n.01", "symptom.n.01", "microorganism.n.01"),
    "drug": ("drug.n.01",),
    "body_part": ("body_part.n.01",),
}


def compile_classes() -> None:
    reader, hypernyms = wordnet(), {}
    for pos in "nv":
        for lemma in sorted(name for name in reader.all_lemma_names(pos) if "_" not in name):
            for synset in reversed(_senses(lemma, pos)):  # so that a class keeps its commonest
                if not synset.instance_hypernyms():
                    path = min(
                        [type_name(up.lemma_names()[0]) for up in each] for each in synset.hypernym_paths()
                    )
                    hypernyms[f"{synset.lexname()} {lemma}"] = " ".join(path)
    _write(HYPERNYMS_FILE, dict(sorted(hypernyms.items(), key=lambda item: item[::-1])))

    # A term counts only if its commonest sense is the medical one, which keeps "table" and "speed" out.
    medical = {}
    for type_, roots in _MEDICAL.items():
        tops = list(map(reader.synset, roots))
        synsets = {*tops, *(each for top in tops for each in top.closure(lambda s: s.hyponyms()))}
        names = {name.lower() for synset in synsets for name in synset.lemma_names() if len(name) > 2}
        medical[type_] = sorted(name.replace("_", " ") for name in names if _senses(name, "n")[0] in synsets)
    _write(MEDICAL_FILE, medical)


def _senses(lemma: str, pos: str) -> list[Any]:
    return [each.synset() for each in wordnet().lemmas(lemma, pos)]


def _write(file: Path, table: object) -> None:
    with paths.staged(file) as draft:
        draft.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":")).encode()))
