"""Each caption in the picker, and each claim of the lesson, against what the shipped models do."""

import pytest

from delex.corpora.examples import EXAMPLES, FOLLOWED, LEANING, OTHER_NAME, YEARS
from delex.edits.harmless import harmless_edits
from delex.guides.compare.comparison import compare, first_disagreement
from delex.guides.compare.wording import dependence
from delex.language.annotation import annotate
from delex.nli.loading import load_model
from delex.nli.persistence import shipped_counts
from delex.studies.bias.training_counts import look_up
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS

S, R, N = "supports", "refutes", "not enough info"
BY_TITLE = {example.title: example for example in EXAMPLES}

# The verdicts of lex, OA-NER and OA-NER+SS (None: the caption names none), and the words under each tag.
SAID = {
    "A verdict that rests on a name": ((S, N, N), {"person-c1": {"Mozart"}}),
    "Airbus: one thing with two names": ((S, S, S), {"artifact-c1": {"Airbus A380", "A380"}}),
    "A name that sways the verdict": ((N, S, None), {}),
    "One person, two ways to write it": ((R, S, S), {"person-c1": {"Barack Obama", "Obama"}}),
    "Headline: three people": (
        (S, S, S),
        {
            "person-c1": {"Trump", "Donald Trump"},
            "person-c2": {"Comey", "James Comey"},
            "person-c3": {"Clinton", "Hillary Clinton"},
        },
    ),
    "Headline: a rumour": ((None, None, None), {}),
    "Headline: the wrong price": ((R, R, R), {"money-c1": {"$5 billion"}, "money-e1": {"$3 billion"}}),
    "Masking hurts: failed and passed": ((R, R, S), {"social-c1": {"failed"}, "social-e1": {"passed"}}),
    "Masking hurts: a painter is an artist": (
        (S, S, N),
        {"person-c2": {"artist"}, "person-e1": {"painter"}, "person-e2": {"sculptor"}},
    ),
    "Masking hurts: won and lost": ((S, S, S), {"location-c1": {"France"}, "location-c2": {"Croatia"}}),
    "A shortcut that masking leaves: negation": ((R, R, R), {}),
    "A shortcut that masking leaves: overlap": ((S, S, S), {}),
    "Evidence about someone else": ((N, N, N), {"person-c1": {"Maria Lopez"}, "person-e1": {"Peter Novak"}}),
    "Masking hurts: 80 is not more than 100": ((R, S, S), {"number-c1": {"100"}, "number-e1": {"80"}}),
    "Masking hurts: Warsaw is in Poland": ((S, R, R), {"location-c1": {"Poland"}, "location-e1": {"Warsaw"}}),
}


def compared(claim, evidence, names=PAPER_MODELS):
    return compare(annotate(claim, evidence), {m.policy.name: m for m in map(load_model, names)})


def sureness(title):
    example = BY_TITLE[title]
    predictions = compared(example.claim, example.evidence).predictions
    return [max(prediction.probabilities.values()) for prediction in predictions.values()]


@pytest.mark.parametrize("title", BY_TITLE)
def test_the_verdicts_and_tags_are_as_the_caption_says(title, request):
    verdicts, tags = SAID[title]
    example = BY_TITLE[title]
    names = (
        request.getfixturevalue("encoder") and ENCODER_MODELS
        if example.network == "adapter"
        else PAPER_MODELS
    )
    comparison = compared(example.claim, example.evidence, names)
    for said, prediction in zip(verdicts, comparison.predictions.values(), strict=True):
        assert said in (None, prediction.label)
    sides = comparison.masked["oaner-ss"].claim, comparison.masked["oaner-ss"].evidence
    for tag, words in tags.items():
        assert {t.original[s.start : s.end] for t in sides for s in t.spans if str(s.tag) == tag} == words


def test_the_opening_pairs_verdict_follows_its_name_and_no_harmless_edit(encoder):
    opening, models = EXAMPLES[0], {m.policy.name: m for m in map(load_model, ENCODER_MODELS[:2])}

    def verdicts(claim, evidence):
        return {
            name: each.label for name, each in compare(annotate(claim, evidence), models).predictions.items()
        }

    edited = [verdicts(each.pair.claim, each.pair.evidence) for each in harmless_edits(opening.pair)]
    assert edited == [{"lex": S, "oaner": N}] * 3
    found = first_disagreement(annotate(opening.claim, opening.evidence), models, edited[0], ())
    assert (found.cause, found.experiment, found.words) == ("name", "renamed", ["Mozart"])
    assert dependence(found, "it")[1].count("” or “") == 1 and "%" not in dependence(found, "it")[1]
    assert EXAMPLES[1].title.startswith("Airbus")


def test_the_models_are_as_sure_as_the_captions_say():
    assert max(sureness("Headline: a rumour")) < 0.6
    lex, oaner, supersenses = sureness("Masking hurts: won and lost")
    assert oaner > max(lex, supersenses)


def test_the_lessons_names_are_well_attested_and_lean_to_different_labels():
    counts = shipped_counts("fever")
    for (_, pairs), label in zip(look_up(counts, LEANING), (N, S, R), strict=True):
        assert sum(pairs.values()) > 100
        assert pairs[label] / sum(pairs.values()) > counts.prior[label] + 0.1


def test_the_other_name_changes_the_lexicalized_verdict_alone():
    texts = (text.replace(LEANING[0], OTHER_NAME) for text in (FOLLOWED.claim, FOLLOWED.evidence))
    assert [prediction.label for prediction in compared(*texts).predictions.values()][:2] == [S, S]


def test_masking_the_years_makes_two_pairs_with_opposite_labels_one_text():
    masked = [compared(pair.claim, pair.evidence).masked["oaner"] for pair in YEARS]
    assert len({pair.label for pair in YEARS}) == 2
    assert len({(each.claim.text, each.evidence.text) for each in masked}) == 1
