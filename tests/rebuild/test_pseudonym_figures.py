"""The figures on what pseudonyms cost, and their sentences and chart."""

from types import SimpleNamespace

import numpy as np
import pytest

from delex.corpora.pairs import Pair
from delex.vocabulary import MASKING_TITLES
from rebuild.experiments import pseudonym_study as study
from rebuild.experiments.pseudonym_figures import _compared
from rebuild.results import masking_costs


def scored(corpus, wrong):
    """A hundred unrelated pairs, of which the first so many are answered wrongly."""
    pairs = [Pair(f"{corpus} claim {n}", f"{corpus} evidence {n}") for n in range(100)]
    return SimpleNamespace(corpus=SimpleNamespace(pairs=pairs), is_right=np.arange(100) >= wrong)


@pytest.fixture
def costs():
    wrong = {"lex": (10, 20), "oaner": (30, 40), "oaner-ss": (40, 50), "pseudonyms": (10, 22)}
    by_corpus = {
        corpus: {masking: scored(corpus, counts[place]) for masking, counts in wrong.items()}
        for place, corpus in enumerate((study.FEVER, study.SYMMETRIC))
    }
    rates = [
        {"model": name, "sides": sides, "rate": rate, "low": rate / 2, "high": rate * 1.1}
        | {"swaps": 300, "control": {"value": 0.015, "low": 0.01, "high": 0.02}, "excess": None}
        for name, flips in zip(study.OUR_MODELS.values(), (0.08, 0.02, 0.03, 0.01), strict=True)
        for sides, rate in (("claim", 0.9), ("both", flips))
    ]
    unmasked, *masked = study.OUR_MODELS.values()
    falls = [
        {"first": unmasked, "second": name, "difference": {"value": -0.06, "low": -0.1, "high": -0.02}}
        for name in masked
    ]
    return list(_compared(study.OURS, "test", by_corpus)), {
        "corpus": "dev",
        "rates": rates,
        "differences": falls,
    }


def test_the_chart_sets_each_maskings_loss_against_its_two_sided_flips(costs):
    points = masking_costs.chart(*costs).data.set_index("masking")
    assert points["lost"].tolist() == pytest.approx([0, 20, 30, 1])
    assert points["flips"].tolist() == [0.08, 0.02, 0.03, 0.01]
    assert (
        points.loc[MASKING_TITLES["oaner"], "least lost"]
        < 20
        < points.loc[MASKING_TITLES["oaner"], "most lost"]
    )


def test_the_reading_claims_no_more_than_each_interval(costs):
    about_pseudonyms, about_tags = masking_costs.reading(*costs).split("OA-NER's tags")
    assert "by -1.0 (" in about_pseudonyms and "could be chance" in about_pseudonyms
    assert "by -20.0 (" in about_tags and "a clear loss" in about_tags
    assert "flips could be chance" not in about_tags
    costs[1]["differences"][-1]["difference"]["high"] = 0.01
    assert "One of the two changes in flips could be chance" in masking_costs.reading(*costs)
