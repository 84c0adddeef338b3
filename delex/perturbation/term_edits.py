"""Take a term out of a pair, changing the meaning as little as can be."""

from collections.abc import Sequence

import regex

from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.masked import MaskedText, Span
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.masking.words import words_of
from delex.perturbation.name_swaps import Replacement, Swappable, replaced
from delex.perturbation.replacement_names import NEUTRAL_NAMES, PEOPLES
from delex.terms.extraction import Side, Term, entity_terms
from delex.terms.phrases import pattern_for

NAMES_TRIED = 3

_GAP = "\0"
_AT_START = regex.compile(rf"^\s*(?:{_GAP}[\s,;:]*)+(.?)")
_BEFORE_MARK = regex.compile(rf",?(?:\s*{_GAP})+\s*(?=[,.;:!?)]|$)")
_INSIDE = regex.compile(rf"(?:\s*{_GAP})+\s*")


def is_name(term: Term) -> bool:
    """Names are replaced. Dates and numbers are entities too, but are deleted."""
    return term.kind == "entity" and term.type in NEUTRAL_NAMES


def edited(pair: AnnotatedPair, term: Term, side: Side, leaning: frozenset[str], turn: int) -> list[Pair]:
    """The pair without the term: once with it deleted, or once for each of several names in its place.

    `leaning` are names, in lower case, that may not stand in. `turn` varies the names from pair to pair.
    The result is empty where nothing would be left of a text.
    """
    masked = mask_pair(pair, OANER)
    if is_name(term):
        spans = [*_entity_spans(masked.claim, term), *_entity_spans(masked.evidence, term)]
        entities = [Swappable(masked, tag) for tag in dict.fromkeys(span.tag for span in spans)]
        offered = PEOPLES if term.type == "misc" and _is_adjective(pair, term) else NEUTRAL_NAMES[term.type]
        names = [
            name for name in offered if name.lower() not in leaning and all(e.admits(name) for e in entities)
        ]
        if not (entities and names):
            return []
        first = turn * NAMES_TRIED
        return [
            _renamed(entities, term, [names[(place + more) % len(names)] for more in range(len(entities))])
            for place in range(first, first + NAMES_TRIED)
        ]
    claim = pair.claim.text if side == "evidence" else _without(pair.claim, masked.claim, term)
    evidence = pair.evidence.text if side == "claim" else _without(pair.evidence, masked.evidence, term)
    texts = (claim, pair.claim.text), (evidence, pair.evidence.text)
    changed = [new for new, old in texts if new != old]
    return [Pair(claim, evidence)] if changed and all(regex.search(r"\w", new) for new in changed) else []


def _renamed(entities: Sequence[Swappable], term: Term, names: Sequence[str]) -> Pair:
    """Each entity of that name gets a name of its own. A mention that the recognizer missed goes too."""

    def renamed(text: MaskedText) -> str:
        found = [each for e, name in zip(entities, names, strict=True) for each in e.replacements(text, name)]
        found += [
            (match.start(), match.end(), entities[0].in_place_of(match[0], names[0]))
            for match in pattern_for(term.text).finditer(text.original)
            if match[0] == term.text
            and not any(span.start < match.end() and match.start() < span.end for span in text.spans)
        ]
        return replaced(text.original, found)[:MAX_CHARACTERS]

    return Pair(renamed(entities[0].pair.claim), renamed(entities[0].pair.evidence))


def _without(text: AnnotatedText, masked: MaskedText, term: Term) -> str:
    """The text with the term deleted, and the spaces, commas and opening capital as a writer would leave them."""
    if term.kind == "entity":
        places = [(span.start, span.end) for span in _entity_spans(masked, term)]
    elif term.kind == "word":
        words = words_of(text, masked, MAX_CHARACTERS)
        places = [
            (w.start, w.end) for w in words if not w.span and w.text.lower().replace("’", "'") == term.text
        ]
    else:
        places = [match.span() for match in pattern_for(term.text).finditer(text.text)]
    if not places:
        return text.text
    gaps: list[Replacement] = [(start, end, _GAP) for start, end in places]
    has_capital = text.text.lstrip()[:1].isupper()
    rest = _AT_START.sub(lambda m: m[1].upper() if has_capital else m[1], replaced(text.text, gaps))
    return str(_INSIDE.sub(" ", _BEFORE_MARK.sub("", rest)))


def _entity_spans(text: MaskedText, term: Term) -> list[Span]:
    return [
        span
        for span in text.spans
        if any(each.key == term.key for each in entity_terms(MaskedText(text.original, (span,))))
    ]


def _is_adjective(pair: AnnotatedPair, term: Term) -> bool:
    """As "French" is, and "Titanic" is not."""
    last = term.text.split()[-1].lower()
    return any(
        t.entity == "NORP" and t.text.lower() == last for t in (*pair.claim.tokens, *pair.evidence.tokens)
    )
