"""Compile WordNet's senses into the table of supersenses."""

import json
import lzma

from delex import paths
from delex.language.wordnet.supersenses import SENSES_FILE, TAGGED
from rebuild.language.nltk_data import wordnet
from rebuild.language.sense_corpora import supersense_of


def compile_senses() -> None:
    """Write each noun's and verb's supersenses, with their counts of senses and of uses."""
    net = wordnet()
    classes = sorted({supersense_of(synset) for pos in "nv" for synset in net.all_synsets(pos)})
    lemmas = {}
    for pos in TAGGED.values():
        for name in net.all_lemma_names(pos[0]):
            found: dict[int, list[int]] = {}
            for sense in net.lemmas(name, pos[0]):
                if "_" not in name and not sense.synset().instance_hypernyms():
                    index = classes.index(supersense_of(sense.synset()))
                    entry = found.setdefault(index, [index, 0, 0])
                    entry[1:] = entry[1] + 1, entry[2] + sense.count()
            if found:
                lemmas[f"{pos} {name}"] = list(found.values())
    stored = json.dumps({"classes": classes, "lemmas": lemmas}, sort_keys=True)
    with paths.staged(SENSES_FILE) as draft:
        draft.write_bytes(lzma.compress(stored.encode()))
    SENSES_FILE.with_name("WORDNET-LICENSE").write_text(net.license(), "utf-8")
