"""Negated claims as training rows. FEVER refutes nearly every claim that has "not", so a model need not read one."""

from collections.abc import Sequence

import numpy as np

from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import NEGATION

# With one of these, "not" gives a double negation, or may not give the opposite claim.
_UNSAFE = NEGATION | frozenset(
    "only exclusively solely yet incapable unable refuse fail deny zero any except".split()
)
_INDEFINITE = frozenset({"there", "a", "an", "some"})


def negations(pairs: Sequence[Pair], most: int, work: Work) -> list[Pair]:
    """Two thirds negate a refuted claim, and so are supported. The rest negate an undecided one, which stays so."""
    claims, random = map_pairs(_negated_claim, texts_of(pairs), work), np.random.default_rng(0)
    found: list[Pair] = []
    for old, new, count in (
        (Meaning.REFUTES, Meaning.SUPPORTS, most - most // 3),
        (Meaning.NEITHER, Meaning.NEITHER, most // 3),
    ):
        made = [
            Pair(claim, pair.evidence, new.value)
            for pair, claim in zip(pairs, claims, strict=True)
            if claim and meaning_of(str(pair.label)) is old
        ]
        found += [made[place] for place in random.permutation(len(made))[:count]]
    return found


def _negated_claim(pair: AnnotatedPair) -> str | None:
    """With "not" at its main verb, if it is one plain sentence."""
    text, tokens = pair.claim.text, pair.claim.tokens
    roots = [place for place, token in enumerate(tokens) if token.dep == "ROOT"]
    if (
        len(roots) != 1
        or tokens[0].text.lower() in _INDEFINITE
        or any(token.lemma.lower() in _UNSAFE for token in tokens)
    ):
        return None
    auxiliaries = [t for t in tokens[: roots[0]] if t.head == roots[0] and t.dep in ("aux", "auxpass")]
    verb = (*auxiliaries, tokens[roots[0]])[0]
    if auxiliaries or verb.lemma == "be":
        return f"{text[: verb.end]} not{text[verb.end :]}"
    if (
        verb.pos == "VERB"
        and verb.text.islower()
        and verb.text != verb.lemma
        and not verb.text.endswith("ing")
    ):
        do = "does" if verb.text.endswith("s") else "did"
        return f"{text[: verb.start]}{do} not {verb.lemma}{text[verb.end :]}"
    return None
