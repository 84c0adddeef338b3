"""The counts that the Bias page shows, with the pairs behind them. Both always come from one corpus."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from delex.analysis.bias.ledger import Shortcuts, shortcuts
from delex.nli.persistence import shipped_counts
from delex.results.figures import read_figures
from delex.results.recipes import CORPORA
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, Term, TermIndex, first_pairs_with, index_terms
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import corpus_picker, current_corpus, pair_list

_CURRENT = "Current corpus"
_FOUND = 25  # pairs to look for in a corpus that has not been masked


@dataclass(frozen=True)
class ShippedCounts:
    """The counts of a training corpus that come with the app."""

    key: str

    @property
    def counts(self) -> Counts:
        return shipped_counts(self.key)

    def shortcuts(self) -> Shortcuts:
        return dict(read_figures(f"bias-{self.key}"))

    def show_pairs(self, term: Term, side: Side) -> None:
        name = CORPORA[self.key].train
        if not (whole := corpus_picker.fetched(name)):
            return
        opened = whole.labelled()
        if opened.corpus.checksum != self.counts.checksum:
            st.info("The copy on this machine has other rows than those counted here.")
            st.button("Count this copy", on_click=_count_this_copy, args=(name,))
            return
        found = opened.result(
            ("pairs", term, side), partial(first_pairs_with, opened.corpus, term, side, _FOUND), shared=True
        )
        st.caption(f"The first {len(found)} found.")
        pair_list.browse(opened, found, f"pairs of {term.text}")


@dataclass(frozen=True)
class CorpusCounts:
    """The counts of the current corpus, made on demand."""

    opened: OpenCorpus  # of labelled rows

    @property
    def counts(self) -> Counts:
        index = self._index
        return self.opened.result("counts", lambda _: count_terms(self.opened.corpus, index), shared=True)

    def shortcuts(self) -> Shortcuts:
        index = self._index
        return self.opened.result(
            "shortcuts", lambda work: shortcuts(self.opened.corpus, index, work.progress), shared=True
        )

    def show_pairs(self, term: Term, side: Side) -> None:
        pair_list.browse(self.opened, self._index.pairs_with(term, side).tolist(), f"pairs of {term.text}")

    @property
    def _index(self) -> TermIndex:
        return self.opened.result("terms", partial(index_terms, self.opened.corpus.pairs), shared=True)


CountsSource = ShippedCounts | CorpusCounts


def choose() -> CountsSource:
    """Choose whose counts to show. It starts on the visitor's own corpus, if they have chosen one."""
    keys = {corpus.title: key for key, corpus in CORPORA.items()}
    title = controls.one_of(
        st.segmented_control,
        "Corpus",
        [*keys, _CURRENT],
        "counted",
        _CURRENT if current_corpus.is_own() else None,
        help="FEVER, FNC-1 and MNLI are the training rows of the shipped models.",
    )
    return ShippedCounts(keys[title]) if title in keys else CorpusCounts(current_corpus.current().labelled())


def _count_this_copy(name: str) -> None:
    current_corpus.choose_public(name)
    controls.put("counted", _CURRENT)
