import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from delex import DelexError
from delex.corpora.corpus import Corpus, Row
from delex.corpora.io.sources import Source
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.masking.policy import LEX, OANER
from delex.shipped.figures import read_figures
from delex.studies.impact import differential, edits, thresholds
from delex.studies.impact.assessment import assess, task_for, word_overlap
from delex.studies.impact.content import Content, ContentWord, contents
from delex.studies.impact.published import repeat_experiment
from delex.studies.impact.resources import WordLink, read_word_list, resources_named

# Lemmas align 2 of 2·3 and 1 of 1·2 word pairs under yes, and 1 of 2·2 and 0 of 1·3 under no.
COUNTABLE = [
    Pair("The dogs barked.", "A dog barks in the garden.", "yes"),
    Pair("It is a cat.", "The cats slept.", "yes"),
    Pair("The bird sang.", "The birds ate.", "no"),
    Pair("There is a piano.", "The tall boy ran.", "no"),
]


def aligned(resource, claim, evidence, language="en", policy=LEX, own=None):
    (pair,) = contents([Pair(claim, evidence)], language, policy, Work())
    links = resources_named([resource], language, own)[0].links(pair)
    return [(pair.claim[i].text, pair.evidence[j].text, sign) for i, j, sign in links]


def assessed(pairs, resource="lemmas", normalization="product", positive=None):
    task = task_for(Corpus("pairs", [Row(pair, {}) for pair in pairs]), positive)
    return assess(task, contents(pairs, "en", LEX, Work()), resources_named([resource], "en"), normalization)[
        0
    ]


@pytest.mark.parametrize(
    ("normalization", "positive", "negative"),
    [("product", 3 / 8, 1 / 7), ("sum", 3 / 8, 1 / 8), ("max", 3 / 5, 1 / 5)],
)
def test_ri_pools_its_counts(normalization, positive, negative):
    row = assessed(COUNTABLE, normalization=normalization)
    assert np.array([row.ri_positive, row.ri_negative, row.rid]) / 1e4 == pytest.approx(
        [positive, negative, positive - negative]
    )
    assert assessed(COUNTABLE, normalization=normalization, positive="NO").rid == pytest.approx(-row.rid)


def test_word_pairs_sum_to_the_rid_and_overlap_is_by_label():
    pairs, flags = contents(COUNTABLE, "en", LEX, Work()), np.array([True, True, False, False])
    links = list(map(resources_named(["lemmas"], "en")[0].links, pairs))
    parts = differential.contributions(pairs, links, differential.sizes_of(pairs, "product"), flags)
    assert (parts[0].claim, parts[0].rows, parts[0].negative) == ("bird", [2], 1)
    assert sum(part.rid for part in parts) == pytest.approx(1e4 * (3 / 8 - 1 / 7))
    task = task_for(Corpus("pairs", [Row(pair, {}) for pair in COUNTABLE]))
    assert word_overlap(task, pairs) == {"yes": 100, "no": 25}


@pytest.mark.parametrize(
    ("resource", "claim", "evidence", "expected"),
    [
        ("none", "It is a car.", "It is a car.", []),
        ("synonyms", "It is a car.", "It is an automobile.", [("car", "automobile", 1)]),
        ("synonyms", "It is a car.", "They are cars.", []),
        ("hypernyms", "It is a dog.", "It is a poodle.", [("dog", "poodle", 1)]),
        ("hypernyms", "It is a poodle.", "It is a dog.", []),
        ("derivations", "It was an invention.", "She invented it.", [("invention", "invented", 1)]),
        ("antonyms", "She won.", "She lost.", [("won", "lost", -1)]),
        ("entities", "Okafor won.", "Lena Okafor won.", [("okafor", "lena", 1), ("okafor", "okafor", 1)]),
        ("supersenses", "It is a dog.", "It is a sparrow.", [("dog", "sparrow", 1)]),
        ("lemmas+antonyms", "The dog won.", "The dogs lost.", [("dog", "dogs", 1), ("won", "lost", -1)]),
    ],
)
def test_each_resource_aligns_on_its_own(resource, claim, evidence, expected):
    assert aligned(resource, claim, evidence) == expected


def test_a_tag_is_one_word():
    found = aligned("lemmas", "Lena Okafor won.", "Lena Okafor lost.", policy=OANER)
    assert found == [("person-c1", "person-c1", 1)]


@pytest.mark.parametrize(
    ("resource", "claim", "evidence"),
    [
        ("lemmas", "gatti", "gatto"),
        ("synonyms", "automobile", "macchina"),
        ("hypernyms", "albero", "quercia"),
        ("derivations", "lavoratore", "lavorare"),
    ],
)
def test_italian(resource, claim, evidence):
    assert aligned(resource, f"Con {claim}.", f"Della {evidence}.", "it") == [(claim, evidence, 1)]


@pytest.mark.parametrize(
    "text", ["car,wheel\n", "My words\n\nCAR;Wheel\r\n\n", "first\tsecond\nwheel\tcar\n"]
)
def test_a_word_list_as_people_save_it(write, text):
    own = read_word_list(Source(write("list.csv", text))).words
    assert aligned("list", "They are cars.", "It has wheels.", own=own) == [("cars", "wheels", 1)]


def test_a_bad_word_list_names_the_line(write):
    with pytest.raises(DelexError, match="line 2: it has 3 cells"):
        read_word_list(Source(write("list.csv", "a,b\nc,d,e\n")))


def content(claim, evidence):
    return Content(*([ContentWord(letter, letter) for letter in side] for side in (claim, evidence)))


def test_an_edit_script():
    pair, costs = content("acx", "abcd"), edits.Costs(delete=0.5, substitute=1)
    links = [WordLink(0, 0), WordLink(1, 2)]
    assert [edit[:3] for edit in edits.script(pair, links, costs)] == [
        ("align", "a", "a"),
        ("delete", "b", ""),
        ("align", "c", "c"),
        ("substitute", "d", "x"),
    ]
    assert edits.distances(pair, links, np.array([costs])) == pytest.approx([1.5 / (0.5 * 4 + 3)])
    assert edits.coverage(pair, [*links, WordLink(2, 3, -1)]) == pytest.approx(1 / 3)


@given(st.text("abcAB", max_size=6), st.text("abcAB", max_size=8), st.sampled_from(edits.COSTS))
def test_the_script_makes_the_claim_at_the_cost_of_the_distance(claim, evidence, costs):
    links = [
        WordLink(i, j, 1 if a == b else -1)
        for i, a in enumerate(claim)
        for j, b in enumerate(evidence)
        if a.lower() == b.lower()
    ]
    script = edits.script(content(claim, evidence), links, costs)
    steps = [edit for edit in script if edit.operation != "opposite"]
    assert ("".join(e.claim for e in steps), "".join(e.evidence for e in steps)) == (claim, evidence)
    distance = edits.distances(content(claim, evidence), links, np.array([costs]))[0]
    whole = costs.delete * len(evidence) + len(claim)
    assert sum(edit.cost for edit in script) == pytest.approx(distance * whole, abs=1e-6)


def test_costs_and_threshold_are_fitted_on_training_rows_alone():
    distances = np.array([[0.5, 0.1], [0.5, 0.2], [0.5, 0.8], [0.5, 0.9], [0.1, 0.6], [0.9, 0.4]])
    flags = np.array([True, True, False, False, True, False])
    assert thresholds.fit(distances[:4], flags[:4], "accuracy") == (1, 0.5)
    assert thresholds.held_out_score(distances, flags, [(np.arange(4), np.arange(4, 6))], "accuracy") == 0
    assert thresholds.held_out_score(distances, flags, [(np.arange(4), np.arange(6))], "F1") == pytest.approx(
        2 / 3
    )
    assert [thresholds.measure_for(np.arange(10) < n) for n in (5, 2)] == ["accuracy", "F1"]


def test_repeats_of_a_pair_are_no_more_evidence():
    flags, alignments = np.repeat([True] * 3 + [False] * 3, 20), np.repeat([3.0, 2, 1, 2, 1, 0], 20)
    apart, grouped = (
        differential.differential(alignments, np.ones(120), flags, groups)
        for groups in (np.arange(120), np.arange(120) // 20)
    )
    assert apart.value == grouped.value
    assert (apart.could_be_zero, grouped.could_be_zero) == (False, True)


def test_the_command(delex):
    found = json.loads(delex("impact", "teaching", "--json", "--processes", 1).out)
    rows = found["rows"]
    assert [row["resource"] for row in rows] == "none lemmas synonyms hypernyms derivations antonyms".split()
    assert rows[1]["low"] < rows[1]["rid"] < rows[1]["high"]
    assert found["pearson"] == pytest.approx(
        np.corrcoef([[r[key] for r in rows] for key in ("rid", "score")])[0, 1]
    )


def test_stop_words_alone_give_defined_values(delex, write):
    file = write("pairs.csv", "claim,evidence,label\nit is,the,yes\nof,and,no\n")
    ran = delex("impact", file, "--json", "--processes", 1)
    assert "NaN" not in ran.out
    assert ({row["rid"] for row in json.loads(ran.out)["rows"]}, json.loads(ran.out)["pearson"]) == (
        {0},
        None,
    )


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        ("a,b,yes\nc,d,yes", [], "compares two labels"),
        ("a,b,\nc,d,-", [], "no labelled rows"),
        ("a,b,1\nc,d,0", [], "--positive"),
        ("a,b,yes\nc,d,no", ["--resource", "rhymes"], "no resource 'rhymes'"),
    ],
)
def test_what_cannot_be_assessed(delex, write, rows, flags, cause):
    ran = delex("impact", write("pairs.csv", f"claim,evidence,label\n{rows}\n"), *flags)
    assert ran.code == 2
    assert cause in ran.err


def test_the_shipped_table_is_what_the_code_gives(public):
    public("rte3-it:dev")
    shipped, found = read_figures("impact")["RTE-3 Italian"], repeat_experiment("RTE-3 Italian", Work())
    assert found["rows"][1]["score"] == pytest.approx(shipped["rows"][1]["score"], abs=0.01)
    assert found["rows"][1]["score"] >= 0.62


def test_italian_stop_words_are_function_words():
    (pair,) = contents([Pair("Il governo e i ministri dell’Italia", "I paesi")], "it", LEX, Work())
    assert [word.text for word in (*pair.claim, *pair.evidence)] == ["governo", "ministri", "italia", "paesi"]
