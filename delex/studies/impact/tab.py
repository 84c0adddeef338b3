"""The Resource impact page: its settings, and a function for each tab."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.io.sources import Source
from delex.corpora.loading import find_split, how_to_get
from delex.corpora.pairs import Pair
from delex.display.text import counted, plain
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.wordnet.relations import LANGUAGES, Language
from delex.masking.policy import LEX, PRESETS
from delex.shipped.figures import read_figures
from delex.studies.impact import charts, differential, edits, wording
from delex.studies.impact.assessment import Task, assess, record, task_for, usual_positive
from delex.studies.impact.content import Content, contents
from delex.studies.impact.published import EXPERIMENTS, RTE5, repeat_experiment
from delex.studies.impact.resources import (
    OWN,
    USUAL,
    OwnList,
    Resource,
    read_word_list,
    resource_names,
    resources_named,
)
from delex.ui import waiting
from delex.ui.state import controls, links, visit
from delex.ui.state.open_corpus import OpenCorpus, open_public
from delex.ui.widgets import conditions, heading, pair_input, pair_list, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import IMPACT_PAPER, masking_title
from delex.workspace import ENTRY_BYTES, StudyWork

PUBLISHED = f"Beside {IMPACT_PAPER}"  # the title of that tab

_MOST_LISTED = 100  # pairs of words
_RTE5_SPLITS = "rte5:dev", "rte5:test"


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


def choose_settings(opened: OpenCorpus) -> ImpactSettings:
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
        wording.NORMALIZATIONS,
        "divide",
        title=wording.NORMALIZATIONS.__getitem__,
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
        format_func=wording.resource_title,
        help=plain(wording.meanings(options)),
    )
    combined = controls.some_of(
        st.multiselect,
        "Resources to measure together",
        options[1:],
        "combined",
        format_func=wording.resource_title,
    )
    names = [*alone, "+".join(combined)] if combined else alone or ["none"]
    resources = resources_named(names, language, own.words if own else None)
    word_list = links.digest(own.words) if own and OWN in (*alone, *combined) else None
    return ImpactSettings(opened, positive, language, normalization, resources, word_list)


def _choose_resource(choice: ImpactSettings) -> Resource:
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
            wording.resource_title,
            help=plain(wording.meanings(by_name)),
            width=280,
        )
    ]


def _add_word_list(source: Source) -> None:
    visit.workspace().kept.of(KeptWordList).word_list = read_word_list(source)
    if (alone := controls.get("alone")) and OWN not in alone:
        controls.put("alone", *alone, OWN)


def ranking(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw each resource's RID, and the scores of the classifiers that use it."""
    after = []
    if choice.language == "en":
        with toolbar:
            after = controls.some_of(
                st.pills,
                "Also measure it after masking",
                ["oaner", "oaner-ss"],
                "after",
                format_func=masking_title,
            )
    with st.container():
        task, assessed = choice.task, {masking: choice.assessed(masking) for masking in ("lex", *after)}
    heading.answer(wording.ranking_answer(assessed["lex"], task.positive))
    left, right = heading.result().columns(2, border=True)
    with left:
        st.markdown(plain(wording.rid_key(task.positive)))
        draw(charts.rid_by_masking(assessed))
        st.caption(plain(wording.ranking_details(assessed["lex"], task.positive)))
    with right:
        st.markdown(
            "Each point is a resource. If the points rise to the right, a higher RID makes a better classifier."
        )
        draw(charts.rid_against_score(assessed["lex"], task.measure))
    st.caption(plain(wording.meanings(resource.name for resource in choice.resources)))
    for masking, scored in assessed.items():
        if after:
            st.subheader(plain(masking_title(masking)), anchor=False)
        tables.show(
            wording.titled(wording.table(scored, task.measure)),
            f"{masking_title(masking)} text of {task.title}. For the RID, matches are divided by "
            f"{wording.NORMALIZATIONS[choice.normalization]}, and multiplied by 10,000",
        )
    conditions.explain_method(
        wording.rid_method(choice.normalization),
        wording.CLASSIFIER_METHOD,
        *(
            f"{masking_title(masking)}: {wording.correlations(scored)}"
            for masking, scored in assessed.items()
        ),
    )


def word_pairs(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw the pairs of words that make up one resource's RID, and the pairs of the corpus that hold one of them."""
    with toolbar:
        resource = _choose_resource(choice)
    parts, positive = choice.contributions(resource)[:_MOST_LISTED], choice.task.positive
    heading.answer(wording.word_pairs_answer(resource.name, parts, positive))
    if not parts:
        return
    title = f"The matches of “{wording.resource_title(resource.name)}” that count most, in {choice.opened.corpus.title}"
    table, words = (
        wording.contributions_table(parts, positive),
        [f"{each.evidence} {each.claim}" for each in parts],
    )
    picking = controls.on_select(
        title, lambda picked: controls.put("corpus.words", *(words[row] for row in picked["rows"]))
    )
    st.caption(plain(f"{wording.rid_key(positive)} Tick a row to read its pairs below."))
    heading.result().dataframe(
        table, hide_index=True, height=250, selection_mode="single-row", alt=title, **picking
    )
    tables.footer(table, title)
    part = parts[words.index(controls.chosen("corpus.words", words, words[0]))]
    st.subheader(
        plain(f"Pairs with “{part.evidence}” in the evidence and “{part.claim}” in the claim"), anchor=False
    )
    listed = f"aligned {part.evidence} {part.claim}"
    pair_list.browse(choice.opened, part.rows, listed, is_english=choice.language == "en")
    conditions.explain_method(
        wording.meanings([resource.name]),
        wording.rid_method(choice.normalization),
        "Each pair of words adds its own part to the RID, and all the parts sum to it. The table has at most the "
        f"{_MOST_LISTED} parts that are furthest from zero. A part that rests on a few pairs may well be chance.",
    )


def one_pair(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw the matches and the edits that turn the evidence into the claim."""
    with toolbar:
        resource = _choose_resource(choice)
    typed = pair_input.typed_pair()
    if choice.language != "en":
        st.caption(
            f"The pair is read as {LANGUAGES[choice.language]}. You can change that under “Resources and settings”."
        )
    (pair,) = contents([Pair(typed.claim.text, typed.evidence.text)], choice.language, LEX, Work())
    if not (pair.claim and pair.evidence):
        st.info(
            "The claim or the evidence has only small words such as “the” and “of”, which are never matched. "
            "Add a noun or a verb."
        )
        return
    links = resource.links(pair)
    heading.answer(wording.pair_answer(resource.name, pair, links))
    costs, fitted = _costs(choice, resource.name)
    left, right = heading.result().columns(2, border=True)
    with left:
        st.subheader("The matched words", anchor=False)
        draw(charts.alignments(pair, links))
        st.caption(
            "A solid line joins two words that match, and a dashed line two opposites. Small words such as “the” are "
            "left out."
        )
        if hidden := charts.words_left_out(pair):
            st.caption(f"There is no room to draw {counted(hidden, 'more word')}.")
    with right:
        script = edits.script(pair, links, costs)
        st.subheader("From the evidence to the claim", anchor=False)
        st.markdown(
            f"These steps turn the evidence into the claim, at a cost of {sum(edit.cost for edit in script):g}. The "
            "lower the cost, the more of the claim is already in the evidence."
        )
        title = f"The steps with the resource “{wording.resource_title(resource.name)}”. {fitted}"
        tables.show(wording.script_table(script), title)
    conditions.explain_method(wording.meanings([resource.name]), wording.SCRIPT_METHOD)


def _costs(choice: ImpactSettings, resource: str) -> tuple[edits.Costs, str]:
    """The costs of edits, with a sentence on where they come from."""
    try:
        (row,) = (row for row in choice.assessed()["rows"] if row["resource"] == resource)
    except DelexError:
        return (
            edits.Costs(),
            "These are the default costs, since this corpus has too few labels to learn them from",
        )
    return edits.Costs(**row["costs"]), f"The costs were learnt from {choice.opened.corpus.title}"


def beside_paper() -> None:
    """Draw a chart and a table for each of their corpora, and offer to run RTE-5 where it has been supplied."""
    extras = visit.current().extras
    figures = read_figures("impact") | extras.get("rte5", {})
    heading.answer(wording.published_answer(figures))
    st.caption(
        f"The {wording.RID} measures how much more a resource matches where the claim follows from its evidence. We "
        "did not use their programs, so compare the order of the resources, and not the figures."
    )
    for (title, scored), column in zip(
        figures.items(), heading.result().columns(len(figures), border=True), strict=True
    ):
        with column:
            st.markdown(plain(title))
            draw(charts.rid_beside_paper(title, scored))
    for title, scored in figures.items():
        st.subheader(title, anchor=False)
        conditions.warn(list(filter(None, [EXPERIMENTS[title].caveat])))
        tables.show(
            wording.titled(wording.beside_paper(title, scored)),
            f"Our figures beside Table 2 of {IMPACT_PAPER}. Ours are from {scored['title']}",
        )
    if missing := [name for name in _RTE5_SPLITS if not find_split(name)]:
        st.caption(plain(f"They also used a corpus that we cannot include. {how_to_get(missing[0])}"))
    elif RTE5 not in figures and st.button(
        waiting.with_time("Run RTE-5", sum(open_public(name).reading_time() for name in _RTE5_SPLITS))
    ):
        run = partial(repeat_experiment, RTE5)
        extras["rte5"] = {RTE5: open_public("rte5:dev").result("table", run, shared=True)}
        st.rerun()
    st.subheader("What percentage of a claim's words does its evidence have?", anchor=False)
    tables.show(
        wording.overlap_table(figures),
        "The percentage of a claim's words that are also in its evidence, leaving out small words such as “the”. The "
        f"published figures are those that {IMPACT_PAPER} quote from Bentivogli et al. (2009)",
    )
    conditions.explain_method(
        wording.meanings(row["resource"] for scored in figures.values() for row in scored["rows"]),
        wording.rid_method("product"),
        wording.CLASSIFIER_METHOD,
        *(
            f"{title}: {wording.correlations(scored)} {IMPACT_PAPER} report {EXPERIMENTS[title].pearson} for all the resources."
            for title, scored in figures.items()
        ),
    )
