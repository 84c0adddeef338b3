"""Which models the pages offer and use: the encoder's, a user's own, and a Hugging Face one."""

import json
import shlex

import pytest

from delex import paths
from delex.guides.dial import masking_sweep
from delex.masking.policy import Policy, policy_json
from delex.studies.importance import tab as importance
from delex.ui import offers
from tests.ui.driving import change, go, html, open_tab, said, upload, widget

FEW = "claim,evidence,label\n" + "".join(
    f"{name} {verb} in {year}.,{name.split()[-1]} won in {year}.,{label}\n"
    for year, name in enumerate(["Lena Okafor", "Peter Novak"] * 5, 1990)
    for verb, label in (("won", "supports"), ("lost", "refutes"))
)
FOR_FEW = "--epochs", 1, "--processes", 1  # after the command, so they win
TABS = {
    "importance": ["Tokens", "Alignment", "Faithfulness", "Across the corpus"],
    "swaps": ["This pair", "Across the corpus", "Does it read the evidence?"],
    "errors": ["Cases", "Confusions"],
    "results": ["Score a corpus"],
}


def works_everywhere(app, name):
    assert name in said(app)
    assert "dx-verdict" in html(app)
    for page, titles in TABS.items():
        go(app, page)
        for title in titles:
            assert not open_tab(app, title).error, (page, title)
            assert name in said(app), (page, title)


@pytest.mark.parametrize(
    ("named", "both"),
    [
        ({"first": "esim-mnli-lex"}, ["esim-mnli-lex", "esim-mnli-oaner"]),
        ({"second": "da-fnc-oaner-ss"}, ["da-fnc-lex", "da-fnc-oaner-ss"]),
        ({"first": "da-fnc-lex", "second": "../mine"}, ["da-fnc-lex", "da-fnc-oaner"]),
    ],
)
def test_a_model_that_a_link_lacks_matches_the_other(visit, named, both):
    app = visit("swaps", models=named)
    assert [widget(app, label).value for label in ("First model", "Second model")] == both
    assert ("this app does not have" in said(app)) == ("../mine" in named.values())


def test_the_dials_command_trains_a_model_that_every_page_offers(visit, delex, write, tmp_path, monkeypatch):
    corpus = write("few.csv", FEW)
    app = visit("dial", corpus, types="date")
    command = shlex.split(app.code[0].value)
    assert shlex.split(change(app, "Things to mask", ["time"]).code[0].value)[-1] != command[-1]
    write(command[command.index("--masking") + 1], policy_json(masking_sweep.named(Policy("any", ("date",)))))
    monkeypatch.chdir(tmp_path)
    trained = delex(*command[1:], *FOR_FEW)
    assert trained.code == 0, trained.err
    name = json.loads(trained.out)["model"]
    assert f"the verdict of {name}" in said(change(app, "Things to mask", ["date"]))
    works_everywhere(go(app, "compare", first=name, second=offers.PAPER_MODELS[0]), name)


def test_the_dials_command_reads_an_upload_as_the_data_page_does(visit, delex, write, tmp_path, monkeypatch):
    rows = (
        FEW.replace("claim,", "said,").replace("supports", "1").replace("refutes", "0")
        + "A row,with,too,many\n"
    )
    app = upload(change(visit("data"), "Corpus", "Your file"), "CSV", "my pairs.csv", rows)
    change(change(change(app, "Claim column", "said"), "“1” means", "supports"), "“0” means", "refutes")
    command = shlex.split(go(app, "dial", types="date").code[0].value)
    assert "It takes about 20 s" in said(app)
    write("my pairs.csv", rows)
    write(command[command.index("--masking") + 1], policy_json(masking_sweep.named(Policy("any", ("date",)))))
    monkeypatch.chdir(tmp_path)
    trained = delex(*command[1:], *FOR_FEW)
    assert trained.code == 0, trained.err
    card = json.loads((tmp_path / json.loads(trained.out)["folder"] / "card.json").read_text("utf-8"))
    assert set(card["outputs"]) == {"supports", "refutes"}


def test_a_hugging_face_model_works_on_every_page(visit, write, tiny_encoder, monkeypatch):
    folder = tiny_encoder("bert")
    monkeypatch.setenv(paths.MODELS_SETTING, json.dumps([f"hf:{folder}"]))
    name = f"{folder.name}-lex"
    works_everywhere(visit("compare", write("few.csv", FEW), first=name, second=offers.PAPER_MODELS[1]), name)


def test_visitors_share_the_explanations_of_an_example_and_of_no_typed_pair(visit, monkeypatch):
    asked, explain = [], importance.explain
    monkeypatch.setattr(importance, "explain", lambda *given: asked.append(given) or explain(*given))
    visit("importance")
    asked.clear()
    assert html(visit("importance")).count("dx-verdict") == 2
    assert not asked
    for _ in range(2):
        visit("importance", claim="It rained.", evidence="It was wet.")
    assert len(asked) == 4


def test_the_visitor_says_what_a_model_s_outputs_mean_once_for_all_pages(visit, tiny_encoder, monkeypatch):
    name = f"hf:{tiny_encoder('bert', ['consistent', 'hallucinated'])}"
    monkeypatch.setenv(paths.MODELS_SETTING, json.dumps([name]))
    app = visit(models={"first": "tiny-lex"})
    change(change(app, "“consistent” means", "supports"), "“hallucinated” means", "non-entailment")
    assert "The model says “supports”." in said(app)
    assert widget(go(app, "importance"), "“hallucinated” means").value == "non-entailment"
