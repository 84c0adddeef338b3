"""The controls of the Resource impact page, and the assessments that follow from them."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from delex.corpora.io.sources import Source
from delex.display.text import plain
from delex.language.bulk import Work
from delex.language.wordnet.relations import LANGUAGES, Language
from delex.masking.policy import PRESETS
from delex.studies.impact import differential
from delex.studies.impact.assessment import Task, assess, record, task_for, usual_positive
from delex.studies.impact.content import Content, contents
from delex.studies.impact.resources import (
    OWN,
    USUAL,
    OwnList,
    Resource,
    read_word_list,
    resource_names,
    resources_named,
)
from delex.studies.impact.wording import NORMALIZATIONS, meanings, resource_title
from delex.ui.state import controls, links, visit
from delex.ui.state.open_corpus import OpenCorpus
from delex.workspace import ENTRY_BYTES, StudyWork


@dataclass(frozen=True)
class ImpactSettings:
    """The resources to assess on a corpus, and how."""

    opened: OpenCorpus  # of labelled rows, if it has any
    positive: str | None  # None without labels
    language: Language
    normalization: differential.Normalization
    resources: list[Resource]
    word_list: str | None  # tells one of the visitor's lists from another in a cache

    @property
    def task(self) -> Task:
        corpus = self.opened.labelled().corpus
        return self.opened.result(
            ("task", self.positive), lambda _: task_for(corpus, self.positive), shared=True
        )

    def pairs(self, masking: str = "lex") -> list[Content]:
        task = self.task
        return self.opened.result(
            ("content", self.language, masking),
            lambda work: contents(task.corpus.pairs, self.language, PRESETS[masking], work),
            shared=True,
        )

    def assessed(self, masking: str = "lex") -> dict[str, Any]:
        task, pairs = self.task, self.pairs(masking)
        return self.opened.result(
            ("impact", masking, *self._key, *(resource.name for resource in self.resources)),
            lambda work: record(assess(task, pairs, self.resources, self.normalization, work.progress)),
            shared=not self.word_list,
        )

    def contributions(self, resource: Resource) -> list[differential.Contribution]:
        task, pairs = self.task, self.pairs()

        def compute(_: Work) -> list[differential.Contribution]:
            links, sizes = list(map(resource.links, pairs)), differential.sizes_of(pairs, self.normalization)
            return differential.contributions(pairs, links, sizes, task.is_positive)

        return self.opened.result(
            ("contributions", *self._key, resource.name), compute, shared=not self.word_list
        )

    @property
    def _key(self) -> tuple[object, ...]:
        return self.positive, self.language, self.normalization, self.word_list


class KeptWordList(StudyWork):
    """The word list that a visitor uploaded."""

    word_list: OwnList | None = None

    def contents(self) -> list[str]:
        return ["a word list"] if self.word_list else []

    def size(self) -> int:
        return ENTRY_BYTES * len(self.word_list.words) if self.word_list else 0


def choose(opened: OpenCorpus) -> ImpactSettings:
    """Draw the controls, and return what they are set to."""
    kept, positive = visit.workspace().kept.of(KeptWordList), None
    usual: Language = "it" if opened.is_italian else "en"
    language = controls.one_of(
        st.selectbox, "Language", LANGUAGES, "corpus.language", usual, LANGUAGES.__getitem__
    )
    if labels := [label for label in opened.corpus.label_counts if label]:
        opened = opened.labelled()
        likely = usual_positive(opened.corpus)
        positive = controls.one_of(
            st.selectbox,
            "Label to set against the others",
            labels,
            "corpus.positive",
            likely if likely in labels else None,
        )
    normalization = controls.one_of(
        st.selectbox,
        "Divide the matches by",
        NORMALIZATIONS,
        "divide",
        title=NORMALIZATIONS.__getitem__,
        help="Long texts have more matches by chance, so we allow for their length.",
    )
    controls.upload(
        "Your own word list: a file with two words that match in each row", "word list", _add_word_list
    )
    if own := kept.word_list:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(own.note))
            st.button("Remove the list", on_click=setattr, args=(kept, "word_list", None))
    listed = [OWN] if own else []
    options = [*resource_names(language), *listed]
    alone = controls.some_of(
        st.multiselect,
        "Resources to measure one by one",
        options,
        "alone",
        [*USUAL, *listed],
        format_func=resource_title,
        help=plain(meanings(options)),
    )
    combined = controls.some_of(
        st.multiselect, "Resources to measure together", options[1:], "combined", format_func=resource_title
    )
    names = [*alone, "+".join(combined)] if combined else alone or ["none"]
    resources = resources_named(names, language, own.words if own else None)
    word_list = links.digest(own.words) if own and OWN in (*alone, *combined) else None
    return ImpactSettings(opened, positive, language, normalization, resources, word_list)


def choose_resource(choice: ImpactSettings) -> Resource:
    """Draw the choice of one of the resources that are measured, and return it."""
    by_name = {resource.name: resource for resource in choice.resources}
    first = next((name for name in by_name if name != "none"), None)
    return by_name[
        controls.one_of(
            st.selectbox,
            "Resource",
            by_name,
            "resource",
            first,
            resource_title,
            help=plain(meanings(by_name)),
            width=280,
        )
    ]


def _add_word_list(source: Source) -> None:
    visit.workspace().kept.of(KeptWordList).word_list = read_word_list(source)
    if (alone := controls.get("alone")) and OWN not in alone:
        controls.put("alone", *alone, OWN)
