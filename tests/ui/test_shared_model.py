"""Where a model's training counts are wanted, pages and reports say if its folder came without them."""

import shutil

import pytest

from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.nli.loading import load_model
from delex.nli.persistence import NAMES, users_models
from delex.report.audit import audit
from tests.training.test_private_counts import RELEASED
from tests.ui.driving import visit  # noqa: F401

NOTE = "was trained on are not here"


@pytest.fixture(params=[True, False], ids=["shared", "own"])
def is_shared(request):
    folder = shutil.copytree(RELEASED / "model", users_models() / "theirs")
    if request.param:
        (folder / NAMES).unlink()
    return request.param


@pytest.mark.parametrize(("page", "query"), [("compare", {}), ("swaps", {}), ("bias", {"terms": "Probe"})])
def test_a_page_says_so(visit, is_shared, page, query):  # noqa: F811
    app = visit(page, first="theirs", second="theirs", **query)
    assert any(NOTE in caption.value for caption in app.caption) == is_shared


def test_a_report_says_so(is_shared):
    report = audit(load_corpus(RELEASED / "pairs.csv"), [load_model("theirs")], Work(), terms=["never"])
    assert any(NOTE in caution for caution in report.cautions) == is_shared
