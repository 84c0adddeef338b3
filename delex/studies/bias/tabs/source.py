"""The counts that the Bias page shows, with the pairs behind them. Both always come from one corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import streamlit as st

from delex.corpora.corpus import Corpus
from delex.nli.interface import NLIModel
from delex.nli.persistence import shipped_counts
from delex.shipped.figures import read_figures
from delex.shipped.recipes import CORPORA
from delex.studies.bias.ledger import Shortcuts, shortcuts
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, Term, TermIndex, first_pairs_with, index_terms
from delex.terms.phrases import index_phrases, pairs_with_phrase
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import corpus_picker, current_corpus, pair_list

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

    def show_pairs(self, term: Term, side: Side) -> None:
        name = CORPORA[self.key].train
        if not (whole := corpus_picker.fetched(name)):
            return
        opened = whole.labelled()
        if opened.corpus.checksum != self.counts.checksum:
            st.info("Your copy of this corpus differs from the one that these figures were counted in.")
            st.button("Count this copy", on_click=_count_this_copy, args=(name,))
            return
        if term.kind == "phrase":
            found = list(islice(pairs_with_phrase(opened.corpus, term.text, side), _FOUND))
        else:
            search = partial(first_pairs_with, opened.corpus, term, side, _FOUND)
            found = opened.result(("pairs", term, side), search, shared=True)
        st.caption(f"We list at most the first {_FOUND} pairs that contain it.")
        pair_list.browse(opened, found, f"pairs of {term.text}")


@dataclass(frozen=True)
class CorpusCounts:
    """The counts of the current corpus, made on demand."""

    opened: OpenCorpus  # of labelled rows
    title = _THIS_CORPUS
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
    title = controls.one_of(
        st.segmented_control,
        "Corpus",
        [*_SHIPPED, _CURRENT],
        "counted",
        _CURRENT if current_corpus.is_own() else None,
        help=f"{_SHIPPED_NOTE} The current corpus is the one that you choose on the Data page.",
    )
    return (
        ShippedCounts(_SHIPPED[title])
        if title in _SHIPPED
        else CorpusCounts(current_corpus.current().labelled())
    )


def choose_leans(models: Sequence[NLIModel], opened: OpenCorpus) -> Corpus | Counts | None:
    """Choose where a probe of the open corpus counts its leans. None leaves that to the models' training data.

    The current corpus is counted on the rows that the Bias page lists, even if a slow model runs on fewer.
    """
    title = controls.one_of(
        st.selectbox,
        "Find each term's lean in",
        [*[_TRAINING_DATA] * any(model.training_counts for model in models), _THIS_CORPUS, *_SHIPPED],
        LEANS,
        help="The probe needs to know which label each term leans to, and counts that in these pairs. “Training data” "
        f"means what the first model was trained on, or the second if that is not known. {_SHIPPED_NOTE}",
        width=210,
    )
    if title == _THIS_CORPUS:
        return max(opened.corpus, current_corpus.for_counting().corpus, key=len)
    return shipped_counts(_SHIPPED[title]) if title in _SHIPPED else None


def _count_this_copy(name: str) -> None:
    current_corpus.choose_public(name)
    controls.put("counted", _CURRENT)
