"""Negated claims as training rows. FEVER refutes nearly every claim that has "not", so a model need not read one."""

from collections.abc import Sequence
from dataclasses import dataclass

from delex.corpora.draws import random_order
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.edits.interface import Edit, Expected
from delex.edits.term_edits import main_verb
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import NEGATION

# With one of these, "not" gives a double negation, or may not give the opposite claim.
_UNSAFE = NEGATION | frozenset(
    "only exclusively solely yet incapable unable refuse fail deny zero any except".split()
)
_INDEFINITE = frozenset({"there", "a", "an", "some"})


@dataclass(frozen=True)
class Negations:
    """The perturbation that adds "not" to claims, to make training rows.

    Two thirds of its edits negate a refuted claim, and so are supported. The rest negate an undecided one, which stays
    so.
    """

    most: int

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        claims = map_pairs(_negated_claim, texts_of(pairs), work)

        def sample(old: Meaning, new: Meaning, count: int) -> list[Edit]:
            expected: Expected = "same" if new is old else "opposite"
            made = [
                Edit(place, expected, Pair(claim, pair.evidence, new.value))
                for place, (pair, claim) in enumerate(zip(pairs, claims, strict=True))
                if claim and meaning_of(str(pair.label)) is old
            ]
            return [made[place] for place in random_order(edit.pair for edit in made)[:count]]

        return [
            *sample(Meaning.REFUTES, Meaning.SUPPORTS, self.most - self.most // 3),
            *sample(Meaning.NEITHER, Meaning.NEITHER, self.most // 3),
        ]


def _negated_claim(pair: AnnotatedPair) -> str | None:
    """The claim with "not" at its main verb, or None unless it is one plain sentence."""
    text, tokens = pair.claim.text, pair.claim.tokens
    verb = main_verb(tokens)
    if (
        verb is None
        or sum(token.dep == "ROOT" for token in tokens) > 1
        or tokens[0].text.lower() in _INDEFINITE
        or any(token.lemma.lower() in _UNSAFE for token in tokens)
    ):
        return None
    if verb.dep != "ROOT" or verb.lemma == "be":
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
