"""The counts that the Bias page shows, with the pairs behind them. Both always come from one corpus."""

from dataclasses import dataclass
from functools import partial
from itertools import islice

import streamlit as st

from delex.analysis.bias.ledger import Shortcuts, shortcuts
from delex.nli.persistence import shipped_counts
from delex.results.figures import read_figures
from delex.results.recipes import CORPORA
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, Term, TermIndex, first_pairs_with, index_terms
from delex.terms.phrases import index_phrases, pairs_with_phrase
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import corpus_picker, current_corpus, pair_list

_CURRENT = "Current corpus"
_FOUND = 25  # pairs to look for in a corpus that has not been masked


@dataclass(frozen=True)
class ShippedCounts:
    """The counts of a training corpus that come with the app."""

    key: str
    phrases_note = (
        f"These are the phrases in {MIN_CLAIMS} claims or more. For rarer ones, or those of the evidence, "
        "choose the corpus on the Data page."
    )

    @property
    def counts(self) -> Counts:
        return shipped_counts(self.key)

    def phrases(self, side: Side) -> Counts:
        return self.counts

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
        if term.kind == "phrase":
            found = list(islice(pairs_with_phrase(opened.corpus, term.text, side), _FOUND))
        else:
            search = partial(first_pairs_with, opened.corpus, term, side, _FOUND)
            found = opened.result(("pairs", term, side), search, shared=True)
        st.caption(f"The first {len(found)} found.")
        pair_list.browse(opened, found, f"pairs of {term.text}")


@dataclass(frozen=True)
class CorpusCounts:
    """The counts of the current corpus, made on demand."""

    opened: OpenCorpus  # of labelled rows
    phrases_note = ""

    @property
    def counts(self) -> Counts:
        index = self._index
        return self.opened.result("counts", lambda _: count_terms(self.opened.corpus, index), shared=True)

    def phrases(self, side: Side) -> Counts:
        corpus = self.opened.corpus
        return self.opened.result(
            ("phrases", side),
            lambda work: count_terms(corpus, index_phrases(corpus.pairs, work, side), [side]),
            shared=True,
        )

    def shortcuts(self) -> Shortcuts:
        index = self._index
        return self.opened.result(
            "shortcuts", lambda work: shortcuts(self.opened.corpus, index, work.progress), shared=True
        )

    def show_pairs(self, term: Term, side: Side) -> None:
        if term.kind == "phrase":
            found = list(pairs_with_phrase(self.opened.corpus, term.text, side))
        else:
            found = self._index.pairs_with(term, side).tolist()
        pair_list.browse(self.opened, found, f"pairs of {term.text}")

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
