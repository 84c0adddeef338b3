"""Compile the WordNet relations that Resource Impact needs, in English and Italian."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from delex import paths
from delex.language.wordnet.relations import Language, relations_file
from rebuild.language.nltk_data import italian_lemmas, wordnet


def compile_relations() -> None:
    synsets = sorted(wordnet().all_synsets(), key=lambda synset: (synset.pos(), synset.offset()))
    names = {synset: f"{synset.pos().replace('s', 'a')}{number}" for number, synset in enumerate(synsets)}
    lemmas = [lemma for synset in synsets for lemma in synset.lemmas()]
    hypernyms = _table(
        (names[synset], names[up])
        for synset in synsets
        for up in synset.hypernyms() + synset.instance_hypernyms()
    )
    _write(
        "en",
        senses=_table((lemma.name(), names[lemma.synset()]) for lemma in lemmas),
        hypernyms=hypernyms,
        antonyms=_both_ways((a.name(), b.name()) for a in lemmas for b in a.antonyms()),
        derivations=_both_ways(
            (a.name(), b.name()) for a in lemmas for b in a.derivationally_related_forms()
        ),
    )

    # Antonymy links English words. An Italian word takes it from its synset.
    italian = italian_lemmas()
    opposed = ((a.synset(), b.synset()) for a in lemmas for b in a.antonyms())
    _write(
        "it",
        senses=_table((word, names[synset]) for synset, words in italian.items() for word in words),
        hypernyms=hypernyms,
        antonyms=_both_ways(
            (a, b) for x, y in opposed for a in italian.get(x, ()) for b in italian.get(y, ())
        ),
        derivations={},
    )


def _both_ways(links: Iterable[tuple[str, str]]) -> dict[str, str]:
    return _table(link for a, b in links for link in ((a, b), (b, a)))


def _table(links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A look-up table of these links, for single words only and in lower case."""
    found = defaultdict(set)
    for key, value in links:
        if len(f"{key} {value}".replace("_", " ").split()) == 2:
            found[key.lower()].add(value.lower())
    return {key: " ".join(sorted(found[key])) for key in sorted(found)}


def _write(language: Language, **tables: Any) -> None:
    with paths.staged(relations_file(language)) as draft:
        draft.write_bytes(lzma.compress(json.dumps(tables, separators=(",", ":")).encode()))
