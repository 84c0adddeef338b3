"""The workspace and its URL form, with no Streamlit."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode

import pytest
from hypothesis import settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from delex.corpora.io.sources import Source
from delex.masking.corrections import Correction, Place
from delex.studies.errors.codebook import CodedCase
from delex.studies.errors.pins import KeptCases
from delex.ui.state import links
from delex.workspace import TypedPair, UploadedPredictions, Workspace

CASE = CodedCase(
    "mine.csv", "7", "Jordan won.", "Jordan came first.", "supports", {"m": "refutes"}, "broke", "7"
)
NO_ENTITY = Correction("drop", "Jordan")
CORRECTED = TypedPair("Jordan won the long race.", "Jordan came first.", (NO_ENTITY,))


class Held(NamedTuple):
    origin: str


def through_url(query):
    return parse_qs(urlencode(query, doseq=True), keep_blank_values=True)


def with_pair(pair):
    workspace = Workspace()
    workspace.set_pair(pair)
    return workspace


def test_a_correction_lasts_while_its_words_do():
    workspace = with_pair(CORRECTED)
    workspace.edit(evidence="Jordan came first. The others were still far behind when the rain began.")
    assert (workspace.pair.corrections, workspace.lapsed) == ((NO_ENTITY,), ())
    workspace.go_back()
    assert workspace.pair == CORRECTED


def test_a_correction_goes_with_its_words_and_is_reported():
    workspace = with_pair(replace(CORRECTED, evidence="A Jordanian came first."))
    workspace.edit(claim="")
    workspace.edit(claim="Pippen won the long race.")
    assert (workspace.pair.corrections, workspace.lapsed) == ((), (NO_ENTITY,))
    workspace.edit(claim="Pippen won.")
    assert workspace.lapsed == ()


def test_a_link_keeps_the_mention_that_was_corrected():
    fix = Correction("link", "jordan", "Jordan", "mention", Place(1, 0), Place(0, 0))
    pair, workspace = TypedPair("Jordan won.", "jordan came first.", (fix,)), Workspace()
    links.open_query(workspace, "compare", through_url(links.query_of(with_pair(pair), "compare")))
    assert workspace.pair == pair


@pytest.mark.parametrize(
    ("start", "evidence", "is_one_edit"),
    [
        (TypedPair(), TypedPair().evidence + " It rained.", True),
        (CORRECTED, "Nobody saw the finish.", True),
        (CORRECTED, "Jordan came last.", False),
    ],
)
def test_a_half_typed_pair_is_not_the_previous_one(start, evidence, is_one_edit):
    workspace = with_pair(start)
    workspace.edit(claim="Jordan won the short race.")
    half_typed = workspace.pair
    workspace.edit(evidence=evidence)
    assert workspace.previous == (start if is_one_edit else half_typed)


def test_a_note_that_the_saved_file_lacks_is_still_unsaved():
    kept = KeptCases()
    kept.pin(CASE)
    in_the_file = kept.to_save()
    kept.note(CASE, note="odd")
    kept.saved = in_the_file
    assert kept.unsaved()["pins"] == 1


def test_an_empty_box_is_never_the_previous_pair():
    workspace = with_pair(CORRECTED)
    workspace.edit(claim="")
    workspace.edit(claim="It rained.")
    assert workspace.previous == CORRECTED


def test_a_note_is_kept_before_pinning_and_pins_know_when_they_are_unsaved():
    kept = KeptCases()
    kept.note(CASE, note="odd")
    kept.pin(CASE)
    assert ([pin.note for pin in kept.pins.values()], kept.unsaved()["pins"]) == (["odd"], 1)
    kept.saved = kept.to_save()
    assert kept.unsaved()["pins"] == 0
    kept.note(CASE, code="negation")
    assert (kept.noted(CASE).note, kept.unsaved()["pins"]) == ("odd", 1)


def test_a_link_gives_another_browser_the_view_and_none_of_the_work():
    mine = with_pair(TypedPair("word " * 7000, "It rained.", (Correction("drop", "word"),)))
    mine.set_corpus(Held("upload-1"))
    mine.set("errors", "corpus.case", ("7",))
    mine.set("errors", "outcome", ("broke",))
    mine.set("errors", "private.warned", ("True",))
    theirs, link = Workspace(), through_url(links.query_of(mine, "errors"))
    assert not links.open_query(theirs, "errors", link | {"private.warned": ["True"]})
    theirs.set_corpus(Held("teaching"))
    assert (theirs.pair, theirs.settings_of("errors")) == (TypedPair(), {"outcome": ("broke",)})
    assert (theirs.wanted.origin, theirs.get("errors", "private.warned")) == ("upload-1", None)


def test_after_an_upload_a_link_holds_no_text_and_still_opens_in_its_own_browser():
    mine, other = with_pair(CORRECTED), with_pair(CORRECTED)
    for each in (mine, other):
        each.kept.has_uploaded, each.models = True, ("a", "b")
        each.set_corpus(Held("fever:dev"))
        each.set("errors", "corpus.value of Jordan", ("Jordan",))
    link, reloaded = through_url(links.query_of(mine, "errors")), Workspace(mine.kept)
    assert link == {"first": ["a"], "second": ["b"], "corpus": ["fever:dev"], "pair": link["pair"]}
    assert link["pair"] != links.query_of(other, "errors")["pair"], "the name must not follow from the text"
    assert links.open_query(reloaded, "errors", link)
    assert links.view_of(reloaded, "errors") == links.view_of(mine, "errors")
    assert not links.open_query(Workspace(), "errors", link)


def test_a_tab_cannot_bring_back_a_value_of_work_that_was_forgotten():
    stale = Workspace()
    stale.kept.forget()
    stale.set("bias", "picked", ("Jordan",))
    assert Workspace(stale.kept).settings_of("bias") == {}


def test_a_links_filter_waits_for_its_corpus():
    workspace = Workspace()
    workspace.set_corpus(Held("teaching"))
    links.open_query(workspace, "errors", {"corpus": ["fnc1:test"], "corpus.gold": ["agree"]})
    assert workspace.get("errors", "corpus.gold") is None
    workspace.set_corpus(Held("fnc1:test"))
    assert workspace.get("errors", "corpus.gold") == ("agree",)


def test_a_change_of_corpus_in_one_tab_drops_the_filters_of_another():
    first = Workspace()
    first.set_corpus(Held("a"))
    first.set("errors", "corpus.case", ("7",))
    Workspace(first.kept).set_corpus(Held("b"))
    assert first.settings_of("errors") == {}


def test_removing_an_upload_drops_its_corpus_and_no_other():
    workspace, file = Workspace(), Source(Path("mine.csv"), b"")
    for origin, left in ((None, None), ("fever:dev", "fever:dev")):
        workspace.set_uploads([file])
        workspace.set_corpus(Held(origin or workspace.kept.upload_origin))
        workspace.kept.predictions["first"] = UploadedPredictions(file)
        workspace.set_uploads([])
        assert (workspace.origin, bool(workspace.kept.predictions)) == (left, bool(left))


def test_a_damaged_correction_in_a_link_is_left_out():
    workspace, fixes = (
        Workspace(),
        ['["drop", "A380", "", "entity"]', '["drop", "A3', "7", '["drop", "A380", ""]'],
    )
    fixes += ['["eat", "it", "", "entity"]']
    fixes += ['["drop", "A380", "", "mention", [2, 0]]', '["drop", "A380", "", "mention", [0, 1e999]]']
    links.open_query(workspace, "compare", {"fix": fixes})
    assert workspace.pair.corrections == (Correction("drop", "A380"),)


PAGES = some.sampled_from(["swaps", "errors", "bias"])
TEXTS = some.text(max_size=8) | some.sampled_from(["Jordan won.", "Jordan lost.", "a&b=c+%20#", "é" * 6000])


class Visiting(RuleBasedStateMachine):
    """A visitor's actions, beside a plain record of what they should find."""

    def __init__(self):
        super().__init__()
        self.workspace, self.page, self.history = Workspace(), "swaps", []
        self.pair, self.models, self.settings, self.notes = TypedPair(), (None, None), {}, {}
        self.corpus, self.predicted = "teaching", None
        self.workspace.set_corpus(Held(self.corpus))

    def address(self):
        return through_url(links.query_of(self.workspace, self.page))

    def step(self):
        own = {key: values for key, values in self.settings.items() if key[0] == self.page}
        self.history.append((self.address(), self.page, self.pair, self.models, own))

    @rule(side=some.sampled_from(links.SIDES), text=TEXTS)
    def type_in(self, side, text):
        self.step()
        self.workspace.edit(**{side: text})
        left = self.workspace.pair.corrections
        assert set(left) <= set(self.pair.corrections)
        self.pair = replace(self.pair, **{side: text}, corrections=left)

    @rule(claim=TEXTS, evidence=TEXTS)
    def pick_another_pair(self, claim, evidence):
        self.step()
        self.pair = TypedPair(claim, evidence)
        self.workspace.set_pair(self.pair)

    @precondition(lambda self: self.pair.claim.strip())
    @rule()
    def correct(self):
        self.step()
        corrections = (*self.pair.corrections, Correction("type", self.pair.claim.split()[0][:20], "number"))
        self.pair = replace(self.pair, corrections=corrections)
        self.workspace.set_corrections(corrections)

    @rule(models=some.tuples(*[some.sampled_from(["a", "b c", "hf:d@e"])] * 2))
    def choose_models(self, models):
        self.step()
        self.workspace.models = self.models = models

    @rule(
        name=some.sampled_from(["tab", "corpus.gold"]), values=some.lists(some.text(max_size=3), max_size=2)
    )
    def set_a_control(self, name, values):
        self.step()
        self.workspace.set(self.page, name, tuple(values) or None)
        self.settings = {
            key: v for key, v in (self.settings | {(self.page, name): tuple(values)}).items() if v
        }

    @rule(origin=some.sampled_from(["teaching", "fever:dev", "upload-1"]))
    def choose_corpus(self, origin):
        self.workspace.set_corpus(Held(origin))
        if origin != self.corpus:
            self.corpus, self.predicted, self.history = origin, None, []
            self.settings = {key: values for key, values in self.settings.items() if key[1] == "tab"}

    @rule()
    def upload_predictions(self):
        self.predicted, self.workspace.kept.has_uploaded = self.corpus, True
        self.workspace.kept.predictions["first"] = UploadedPredictions(Source(Path(self.corpus), b""))

    @rule(claim=some.sampled_from("ab"), note=some.text(max_size=3))
    def pin(self, claim, note):
        self.workspace.kept.of(KeptCases).pin(case := replace(CASE, claim=claim))
        self.workspace.kept.of(KeptCases).note(case, note=note)
        self.notes[claim] = note

    @rule(page=PAGES)
    def use_the_menu(self, page):
        self.step()
        self.page = page

    @rule()
    def reload(self):
        address, self.workspace = self.address(), Workspace(self.workspace.kept)
        assert links.open_query(self.workspace, self.page, address)
        assert self.address() == address

    @precondition(lambda self: self.history)
    @rule()
    def go_back(self):
        address, self.page, self.pair, self.models, own = self.history.pop()
        self.settings = {key: values for key, values in self.settings.items() if key[0] != self.page} | own
        assert links.open_query(self.workspace, self.page, address)

    @invariant()
    def nothing_is_lost_or_misplaced(self):
        workspace, kept = self.workspace, self.workspace.kept
        assert (workspace.pair, workspace.models, workspace.origin) == (self.pair, self.models, self.corpus)
        assert all(each.words in "\n".join(self.pair.texts) for each in self.pair.corrections)
        assert self.settings == {
            (page, name): values
            for page in ("swaps", "errors", "bias")
            for name, values in workspace.settings_of(page).items()
        }
        assert [file.source.name for file in kept.predictions.values()] == [self.predicted][
            : bool(self.predicted)
        ]
        assert {pin.claim: pin.note for pin in kept.of(KeptCases).pins.values()} == self.notes
        assert len(urlencode(self.address(), doseq=True)) < 60_000


TestVisiting = Visiting.TestCase
TestVisiting.settings = settings(max_examples=80, stateful_step_count=30)
