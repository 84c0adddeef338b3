from collections import defaultdict
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from delex.language.annotation import annotate
from delex.language.tokens import AnnotatedPair, AnnotatedText, Token
from delex.masking.masker import mask_all

PIECES = (
    "Lena Okafor|Okafor|New York|York|the U.S.|US|Airbus A380|July 15, 1973|1973|five|5km|$5|2 million|12%|"
    "first|not|never|'s|won|dogs|ate|the|of|and|Men in Black II|obama|British-French|,|.|(|)|🙂|<b>|東京|é|ß|İ"
).split("|")
piece = st.tuples(
    st.sampled_from(PIECES) | st.text(max_size=4), st.sampled_from([" ", " ", " ", "", "\n", "  "])
)
texts = st.lists(piece.map("".join), max_size=12).map("".join)


@given(texts, texts)
def test_unmasking_restores_the_text(claim, evidence):
    for masked in mask_all(annotate(claim, evidence)).values():
        for side, typed in ((masked.claim, claim), (masked.evidence, evidence)):
            restored, rest = "", side.text
            for span in side.spans:
                before, _, rest = rest.partition(f"{span.tag}{span.stop}")
                restored += before + side.words(span)
            assert restored + rest == typed


@given(texts, texts)
def test_spans_never_overlap_and_numbers_have_no_gaps(claim, evidence):
    for masked in mask_all(annotate(claim, evidence)).values():
        for side in (masked.claim, masked.evidence):
            assert all(span.start < span.end for span in side.spans)
            assert all(first.end <= second.start for first, second in pairwise(side.spans))
        numbers = defaultdict(list)
        for tag in dict.fromkeys(span.tag for span in (*masked.claim.spans, *masked.evidence.spans)):
            numbers[tag.type, tag.side].append(tag.number)
        assert all(found == list(range(1, len(found) + 1)) for found in numbers.values())
        in_claim = {span.tag for span in masked.claim.spans}
        assert all(tag.side == "c" for tag in in_claim)
        assert all((span.tag in in_claim) == (span.tag.side == "c") for span in masked.evidence.spans)


@given(texts, texts)
def test_supersenses_only_add_spans(claim, evidence):
    masked = mask_all(annotate(claim, evidence))
    entities, lifted = (
        {(s.start, s.end, s.referent) for s in masked[name].evidence.spans} for name in ("oaner", "oaner-ss")
    )
    assert entities <= lifted


names = st.lists(
    st.from_regex(r"[BKZ][aeiou][rzk]{2}[aeiou][vx]", fullmatch=True), min_size=4, max_size=4, unique=True
)
mention = st.tuples(
    st.lists(st.integers(0, 3), min_size=1, max_size=2, unique=True),
    st.sampled_from(["PERSON", "ORG", "GPE"]),
)
mentions = st.lists(mention, min_size=1, max_size=4)


def written(mentioned, spelling):
    """Annotations written here, not by spaCy: each mention, then a verb."""
    tokens, text = [], ""
    for places, label in mentioned:
        for index, word in enumerate(spelling[place] for place in places):
            tokens.append(
                Token(
                    word, len(text), word, word, "PROPN", entity=label, opens_entity=not index, usage="name"
                )
            )
            text += f"{word} "
        tokens.append(Token("met", len(text), "met", "meet", "VERB", usage="common", supersense="social"))
        text += "met "
    return AnnotatedText(text, tuple(tokens))


@given(mentions, mentions, names, names)
def test_renaming_entities_consistently_changes_nothing(claim, evidence, before, after):
    old, new = (
        mask_all(AnnotatedPair(written(claim, each), written(evidence, each))) for each in (before, after)
    )
    for masking in ("oaner", "oaner-ss"):
        assert (old[masking].claim.text, old[masking].evidence.text) == (
            new[masking].claim.text,
            new[masking].evidence.text,
        )
        assert not any(name in old[masking].evidence.text for name in before)
