"""The counts that the Bias page shows, with the pairs behind them. Both always come from one corpus."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeVar

import pandas as pd
import streamlit as st

from delex.corpora.corpus import Corpus, corpus_title
from delex.corpora.label_alignment import align
from delex.display.text import plain, shortened
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.persistence import shipped_counts
from delex.shipped.figures import read_figures
from delex.shipped.recipes import CORPORA
from delex.studies.bias.ledger import Shortcuts, shortcuts
from delex.studies.bias.sources import Leaks, find_leaks
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, Term, TermIndex, first_pairs_with, index_terms
from delex.terms.phrases import count_phrases, pairs_with_phrase
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import corpus_picker, current_corpus, heading, pair_list, tables

T = TypeVar("T")

SIDES: dict[Side, str] = {"claim": "in the claim", "evidence": "in the evidence", "both": "on either side"}
LEANS = "leans"  # the setting that says where a probe counts its leans

_CURRENT, _TRAINING_DATA, _THIS_CORPUS = "Current corpus", "Training data", "This corpus"
_SHIPPED = {corpus.title: key for key, corpus in CORPORA.items()}
_SHIPPED_NOTE = "FEVER, FNC-1 and MNLI are the public corpora that this app's models were trained on."
_FOUND = 25  # pairs to look for in a corpus that has not been masked


@dataclass(frozen=True)
class ShippedCounts:
    """The counts of a training corpus that come with the app."""

    key: str
    phrases_note = (
        f"This list has only the phrases that are in {MIN_CLAIMS} claims or more. To see rarer ones, or those of the "
        "evidence, choose this corpus on the Data page."
    )

    @property
    def title(self) -> str:
        return CORPORA[self.key].title

    @property
    def counts(self) -> Counts:
        return shipped_counts(self.key)

    def phrases(self, side: Side) -> Counts:
        return self.counts

    def shortcuts(self) -> Shortcuts:
        return dict(read_figures(f"bias-{self.key}"))

    def leaks(self) -> Leaks:
        """The corpus's leaks, without the column that only gives the label again, more finely."""
        leaks = Leaks.from_stored(read_figures(f"sources-{self.key}"))
        finer = CORPORA[self.key].settings.fine_labels
        return replace(leaks, sources=[each for each in leaks.sources if each.name != finer])

    def rows(self) -> OpenCorpus | None:
        """The rows that were counted, or else None, and an offer to fetch them or to count this machine's."""
        name = CORPORA[self.key].train
        if not (whole := corpus_picker.fetched(name)):
            return None
        opened = whole.labelled()
        if opened.corpus.checksum != self.counts.checksum:
            st.info("Your copy of this corpus differs from the one that these figures were counted in.")
            st.button("Count this copy", on_click=_count_this_copy, args=(name,))
            return None
        return opened

    def show_pairs(self, term: Term, side: Side) -> None:
        if not (opened := self.rows()):
            return
        if term.kind == "phrase":
            places = list(islice(pairs_with_phrase(opened.corpus, term.text, side), _FOUND))
        else:
            search = partial(first_pairs_with, opened.corpus, term, side, _FOUND)
            places = opened.result(("pairs", term, side), search, shared=True)
        browse(opened, places, term.text, SIDES[side], f"The first {_FOUND} pairs, at most,")


@dataclass(frozen=True)
class CorpusCounts:
    """The counts of the current corpus, made on demand."""

    opened: OpenCorpus  # of labelled rows
    title = _THIS_CORPUS
    phrases_note = ""

    @property
    def counts(self) -> Counts:
        index = self._index
        return self._result("counts", lambda corpus, _: count_terms(corpus, index))

    def phrases(self, side: Side) -> Counts:
        return self._result(("phrases", side), lambda corpus, _: count_phrases(corpus, side))

    def shortcuts(self) -> Shortcuts:
        index = self._index
        return self._result("shortcuts", lambda corpus, work: shortcuts(corpus, index, work))

    def leaks(self) -> Leaks:
        return self._result("leaks", find_leaks)

    def rows(self) -> OpenCorpus:
        return self.opened

    def show_pairs(self, term: Term, side: Side) -> None:
        if term.kind == "phrase":
            places = list(pairs_with_phrase(self.opened.corpus, term.text, side))
        else:
            places = self._index.pairs_with(term, side).tolist()
        browse(self.opened, places, term.text, SIDES[side])

    @property
    def _index(self) -> TermIndex:
        return self._result("terms", lambda corpus, work: index_terms(corpus.pairs, work))

    def _result(self, key: Hashable, compute: Callable[[Corpus, Work], T]) -> T:
        return self.opened.result(key, partial(compute, self.opened.corpus), shared=True)


CountsSource = ShippedCounts | CorpusCounts


def choose() -> CountsSource:
    """Choose whose counts to show. It starts on the visitor's own corpus, if they have chosen one."""
    with heading.place("corpus"):
        title = controls.one_of(
            st.segmented_control,
            "Corpus",
            [*_SHIPPED, _CURRENT],
            "counted",
            _CURRENT if current_corpus.is_own() else None,
            label_visibility="collapsed",
        )
    if title in _SHIPPED:
        return ShippedCounts(_SHIPPED[title])
    return CorpusCounts(current_corpus.current().labelled())


def choose_leans(models: Sequence[NLIModel], opened: OpenCorpus) -> Corpus | Counts | None:
    """Choose where a probe of the open corpus counts its leans. None leaves that to the models' training data.

    It starts on the visitor's own corpus, if they have chosen one with labels. That is counted on the rows that the
    Bias page lists, even if a slow model runs on fewer. The page stops here while a label's meaning is not known.
    """
    try:
        for model in models:
            if model.runs and opened.corpus.labels:
                align(model.outputs, opened.corpus.labels)
    except DelexError as error:
        with heading.place("notes"):
            st.info(plain(str(error)), icon=":material/label:")
            controls.page_link("data", "Say what the labels mean", ":material/table:")
        st.stop()
    trained_on = [_TRAINING_DATA] if any(model.training_counts for model in models) else []
    title = controls.one_of(
        st.selectbox,
        "Find each term's lean in",
        [*trained_on, _THIS_CORPUS, *_SHIPPED],
        LEANS,
        _THIS_CORPUS if current_corpus.is_own() and opened.corpus.labels else None,
        help="The probe needs to know which label each term leans to, and counts that in these pairs. “Training data” "
        f"means what the first model was trained on, or the second if that is not known. {_SHIPPED_NOTE}",
        width=210,
    )
    if title == _THIS_CORPUS:
        return max(opened.corpus, current_corpus.for_counting().corpus, key=len)
    return shipped_counts(_SHIPPED[title]) if title in _SHIPPED else None


def browse(
    opened: OpenCorpus, places: Sequence[int], term: str, where: str, which: str = "The pairs"
) -> None:
    """Draw a term's pairs, and an export of them with their ids."""
    corpus = opened.corpus

    def table() -> pd.DataFrame:
        pairs = ((corpus.ids[place], corpus.pairs[place]) for place in places)
        rows = [(id_, pair.label, pair.claim, pair.evidence) for id_, pair in pairs]
        return pd.DataFrame(rows, columns=["id", "label", "claim", "evidence"])

    if current_corpus.may_show_text(opened):
        tables.footer(table, f"{which} with “{shortened(term)}” {where}, in {corpus_title(corpus.name)}")
        pair_list.browse(opened, places, f"pairs of {term}")


def _count_this_copy(name: str) -> None:
    current_corpus.choose_public(name)
    controls.put("counted", _CURRENT)
