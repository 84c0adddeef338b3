"""The controls of the Resource impact page, and the assessments that follow from them."""

from dataclasses import dataclass
from typing import Any, get_args

import streamlit as st

from delex.analysis.impact import differential, report
from delex.analysis.impact.assessment import Task, assess, task_for, usual_positive
from delex.analysis.impact.content import Content, contents
from delex.analysis.impact.resources import OWN, USUAL, Resource, resource_names, resources_named
from delex.analysis.impact.word_list import read_word_list
from delex.language.bulk import Work
from delex.language.wordnet.relations import LANGUAGES, Language
from delex.masking.policy import PRESETS
from delex.render.text import plain
from delex.ui.widgets.current_corpus import OpenCorpus
from delex.ui.widgets.uploads import new_file


@dataclass(frozen=True)
class Choice:
    opened: OpenCorpus
    task: Task
    language: Language
    normalization: differential.Normalization
    resources: list[Resource]
    own: object  # tells one word list from another in a cache

    def pairs(self, masking: str = "lex") -> list[Content]:
        return self.opened.result(
            ("content", self.language, masking),
            lambda work: contents(self.task.corpus.pairs, self.language, PRESETS[masking], work),
        )

    def assessed(self, masking: str = "lex") -> dict[str, Any]:
        pairs = self.pairs(masking)
        return self.opened.result(
            ("impact", masking, *self._key, *(resource.name for resource in self.resources)),
            lambda work: report.record(
                assess(self.task, pairs, self.resources, self.normalization, work.progress)
            ),
        )

    def contributions(self, resource: Resource) -> list[differential.Contribution]:
        pairs = self.pairs()

        def compute(_: Work) -> list[differential.Contribution]:
            links, sizes = list(map(resource.links, pairs)), differential.sizes_of(pairs, self.normalization)
            return differential.contributions(pairs, links, sizes, self.task.is_positive)

        return self.opened.result(("contributions", *self._key, resource.name), compute)

    @property
    def _key(self) -> tuple[object, ...]:
        return self.task.positive, self.language, self.normalization, self.own


def choose(opened: OpenCorpus) -> Choice:
    """`opened` holds labelled rows only."""
    corpus = opened.corpus
    labels = list(map(str, corpus.label_counts))
    usual = usual_positive(corpus)
    language: Language = st.selectbox(
        "Language",
        list(LANGUAGES),
        int(corpus.name.startswith("rte3-it:")),
        LANGUAGES.__getitem__,
        key=f"language of {corpus.name}",
        persist_state="session",
    )
    positive = st.selectbox(
        "Positive label",
        labels,
        labels.index(usual) if usual in labels else 0,
        key=f"positive of {corpus.name}",
        persist_state="session",
    )
    normalization = st.selectbox(
        "Divide alignments by the two lengths'",
        get_args(differential.Normalization),
        key="normalization",
        persist_state="session",
    )
    if source := new_file("Your own word list: two columns", "word list"):
        st.session_state["word list"] = read_word_list(source), object()
    own, own_key = st.session_state.get("word list", (None, None))
    if own:
        st.caption(plain(own.note))
    listed = [OWN] if own else []
    options = [*resource_names(language), *listed]
    keep = f"{language} {bool(own)}"
    alone = st.multiselect(
        "Each on its own", options, [*USUAL, *listed], key=f"alone {keep}", persist_state="session"
    )
    combined = st.multiselect("Combined", options[1:], key=f"combined {keep}", persist_state="session")
    names = [*alone, "+".join(combined)] if combined else alone or ["none"]
    resources = resources_named(names, language, own.words if own else None)
    task = opened.result(("task", positive), lambda _: task_for(corpus, positive))
    return Choice(opened, task, language, normalization, resources, own_key)
