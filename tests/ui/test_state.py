"""One owner of a visitor's state, and no way from one visitor to another's text."""

import ast
import gc
import types

import pytest

from delex import paths
from delex.corpora.catalogue import TEACHING
from delex.studies.errors.codebook import CodedCase
from delex.studies.errors.pins import KeptCases
from delex.ui.state import browsers, open_corpus
from tests.ui.driving import change, go, open_tab, said, tab_of, upload, widget

STATE = paths.ROOT / "delex" / "ui" / "state"
CASE = CodedCase("mine.csv", "7", "x" * 400_000, "y", "supports", {}, "broke", "7")


def nodes_outside_state():
    patterns = "app.py", "pages/*.py", "delex/ui/**/*.py", "delex/**/tab.py", "delex/**/tabs/*.py"
    files = [file for pattern in patterns for file in paths.ROOT.glob(pattern)]
    return [
        (f"{file.name}:{getattr(node, 'lineno', 0)}", node)
        for file in files
        if STATE not in file.parents
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
    ]


def test_only_the_state_package_touches_the_session_and_the_address():
    owned = {"session_state", "query_params", "bind", "persist_state", "switch_page"}
    names = (
        (place, getattr(node, f, None))
        for place, node in nodes_outside_state()
        for f in ("attr", "arg", "name")
    )
    assert [place for place, name in names if name in owned] == []


def test_every_widget_key_has_its_page_in_it():
    """A container's key is only a CSS class, and sorting has a key of its own."""
    keys = [
        (place, ast.unparse(keyword.value))
        for place, node in nodes_outside_state()
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) not in ("st.container", "sorted", "min", "max")
        for keyword in node.keywords
        if keyword.arg == "key"
    ]
    assert keys
    assert [place for place, key in keys if not key.startswith("controls.key(")] == []


def holds(root, text):
    """Whether any string that the object keeps alive has this text. Code is not followed."""
    seen, waiting = set(), [root]
    while waiting:
        each = waiting.pop()
        if id(each) in seen or isinstance(each, type | types.ModuleType | types.FunctionType):
            continue
        seen.add(id(each))
        if isinstance(each, str) and text in each.lower():
            return True
        waiting += [*gc.get_referents(each), *(each if isinstance(each, dict) else ())]
    return False


def test_what_visitors_share_holds_none_of_their_text(visit):
    app = visit("swaps", swaps="Across the corpus", names="Zanthe Quirrel")
    upload(go(app, "dial"), "Your own terms", "terms.csv", "quirrelberry,fruit\n")
    upload(go(app, "impact"), "Your own word list", "words.csv", "quirrelish,sold\n")
    open_tab(app, "Word pairs")
    upload(go(app, "errors"), "As the second", "quirrel.csv", "id,prediction\nt001,refutes\nt002,refutes\n")
    assert not app.error
    mine = tab_of(app).workspace.kept.corpus
    assert all(holds(mine.private, text) for text in ("zanthe", "quirrelberry", "quirrel.csv"))
    assert not holds(open_corpus._public(TEACHING), "quirrel")
    assert holds(open_corpus._public(TEACHING).shared, "karsten")

    change(go(app, "data"), "Corpus", "Your file")
    upload(app, "CSV", "mine.csv", "id,claim,evidence,label\nt001,It rained.,It was dry.,refutes\n")
    assert "are dropped" in said(app)
    assert widget(go(app, "errors"), "Second model").value == "da-fever-oaner"


def test_a_word_list_leaves_the_other_settings_and_can_be_removed(visit):
    app = visit("impact", alone=["lemmas", "synonyms"], combined=["lemmas", "hypernyms"])
    upload(app, "Your own word list", "words.csv", "sold,kept\n")
    alone, combined = (
        widget(app, label).value
        for label in ("Resources to measure one by one", "Resources to measure together")
    )
    assert (alone[:2], len(alone), combined) == (["lemmas", "synonyms"], 3, ["lemmas", "hypernyms"])
    assert widget(change(app, "Remove the list", True), "Resources to measure one by one").value == [
        "lemmas",
        "synonyms",
    ]


@pytest.fixture
def clock():
    return types.SimpleNamespace(now=0)


def pinned(store, token):
    work, _ = store.open(token)
    work.of(KeptCases).pin(CASE)
    assert store.keep(token, work)
    return work


def test_work_comes_back_to_its_browser_until_it_expires(clock):
    store = browsers.WorkStore(timer=lambda: clock.now)
    work = pinned(store, "mine")
    clock.now = browsers.HOURS_KEPT * 3600 - 1
    assert store.open("mine") == (work, False)
    assert not store.open("another")[0].of(KeptCases).pins
    clock.now += 2
    fresh, has_expired = store.open("mine")
    assert (fresh.of(KeptCases).pins, has_expired) == ({}, True)


def test_a_page_says_that_work_has_expired(visit, clock, monkeypatch):
    monkeypatch.setattr(browsers, "STORE", browsers.WorkStore(timer=lambda: clock.now))
    monkeypatch.setattr(browsers, "valid_token", lambda _: "mine")  # AppTest sends no cookie
    pinned(browsers.STORE, "mine")
    assert "Kept for this browser: 1 pinned case" in said(visit("data"))
    clock.now += browsers.HOURS_KEPT * 3600 + 1
    assert ["have expired" in said(visit("data")) for _ in range(2)] == [True, False]


def test_the_browser_that_was_idle_longest_makes_room():
    store = browsers.WorkStore(most_bytes=2_000_000)
    works = [pinned(store, token) for token in "abc"]
    assert store.open("c") == (works[2], False)
    assert store.open("a")[1]
    works[2].of(KeptCases).note(CASE, note="z" * 2_000_000)
    assert not store.keep("c", works[2])


def test_changing_both_boxes_at_once_is_one_edit(visit):
    app = visit(claim="It rained.", evidence="It was wet.")
    widget(app, "Claim").set_value("It snowed.")
    workspace = tab_of(change(app, "Evidence", "It was cold.")).workspace
    assert (workspace.pair.claim, workspace.pair.evidence) == ("It snowed.", "It was cold.")
    assert (workspace.previous.claim, workspace.previous.evidence) == ("It rained.", "It was wet.")
