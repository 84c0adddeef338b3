"""The tabs of name swaps: for the typed pair, across a corpus, and as stored for the shipped models."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from delex.display.conditions import cut_notes
from delex.display.text import counted, joined, plain, shortened
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.swap_targets import entities_of
from delex.edits.swappable import Sides, Swappable, split_names
from delex.masking.masker import mask_pair
from delex.masking.policy import ENTITY_TYPES
from delex.nli.interface import NLIModel
from delex.nli.persistence import missing_counts
from delex.shipped.figures import read_figures
from delex.shipped.wording import names_followed
from delex.studies.swaps import charts, markup, wording
from delex.studies.swaps.swap_test import FlipRate, SwapTest, swap_table, swapped_corpus
from delex.terms.bias_significance import most_biased_names
from delex.ui.state import controls
from delex.ui.widgets import (
    conditions,
    corrections,
    current_corpus,
    heading,
    long_job,
    model_choice,
    pair_input,
    tables,
)
from delex.ui.widgets.drawing import draw

_BIASED = 10
_REJECTED = "corpus.rejected"  # the setting that holds the ids of rejected swaps
_SIDES: dict[Sides, str] = {"both": "Both sides", "claim": "Claim only"}
_ONE_SIDED = "Only one of the two texts has this name, so another name may rightly change the verdict."


def one_pair() -> None:
    """Draw each model's verdicts for the names, with the choice of names beside them."""
    models = model_choice.choose_two()
    pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.in_force()
    if not (entities := entities_of(pair, fixes)):
        st.info("No name was found in this pair. Type one in, or use “Add a missed entity” on Compare.")
        return
    result, settings = st.columns([4, 1], gap="medium")
    with settings:
        entity, sides, names, own = _chosen(entities, models[0])
    with result, heading.result():
        table = swap_table(entity, names, sides, models, own)
        heading.answer(wording.pair_answer(table) if sides == "both" else wording.support_answer(table))
        with st.container():
            inputs = {
                model.name: model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models
            }
            conditions.warn([] if entity.is_on_both_sides else [_ONE_SIDED])
            conditions.warn([*wording.pair_notes(entity, own, names), *cut_notes(inputs)])
        _verdicts(table, models, sides)
    if table["flipped"].any():
        with st.expander("Read the edits that changed a verdict"):
            title = f"Swaps of {shortened(entity.name)} and harmless edits that change the verdict"
            tables.show(wording.flips_table(table), f"{title}: {', '.join(model.name for model in models)}")


def _chosen(entities: Sequence[Swappable], first: NLIModel) -> tuple[Swappable, Sides, list[str], list[str]]:
    """Draw the settings. Returns the entity, where to swap it, the new names, and those that the visitor typed."""
    top, (typed, typed_type) = st.container(), _typed_names()
    by_tag = {str(each.tag): each for each in entities}
    fitting = next((tag for tag, each in by_tag.items() if typed and each.tag.type == typed_type), None)
    with top:
        tag = controls.one_of(
            st.selectbox,
            "Replace",
            by_tag,
            "pair.replace",
            fitting,
            lambda tag: f"{shortened(by_tag[tag].name)} ({tag})",
        )
        entity = by_tag[tag]
        options = list(_SIDES) if entity.is_on_both_sides else list(_SIDES)[:1]
        sides = controls.one_of(
            st.segmented_control, "Where to swap", options, "on", title=_SIDES.__getitem__
        )
    own, counts, biased = _fitting(typed, typed_type, entity.tag.type), first.training_counts, []
    with_ours = controls.toggle("Add built-in names", "ours", True)
    if counts and controls.toggle("Add names that lean", "biased", help=heading.meaning("lean")):
        biased = most_biased_names(counts, entity.tag.type, _BIASED)
    for note in missing_counts([first]):
        st.caption(plain(note))
    return entity, sides, entity.usable([*own, *biased], with_ours), own


def _typed_names() -> tuple[list[str], str]:
    """Draw the box for a visitor's own names, and once it holds one the choice of their type. Returns both."""
    names, place = split_names(controls.text("Your own names, separated by commas", "names")), st.empty()
    if not names:
        return [], ENTITY_TYPES[0]
    return names, controls.one_of(place.selectbox, "Kind of your names", ENTITY_TYPES, "type")


def _fitting(names: list[str], their_type: str, replaced_type: str) -> list[str]:
    """The visitor's names if they can replace one of this type. Otherwise there are none, and a note says why."""
    note = st.empty()
    if names and their_type != replaced_type:
        note.info(
            f"Each of your names is that of {wording.a_kind(their_type)}, so none replaces "
            f"{wording.a_kind(replaced_type)}. To use them here, change “Kind of your names”."
        )
        return []
    return names


def _verdicts(table: pd.DataFrame, models: Sequence[NLIModel], sides: Sides) -> None:
    for model, column in zip(models, st.columns(len(models), border=True), strict=True):
        rows = table[table["model"] == model.name]
        said = (
            wording.flips_sentence(rows) if sides == "both" else wording.support_sentence(rows, model.labels)
        )
        with column:
            st.markdown(f"###### {plain(model.name)}", anchors=False)
            st.markdown(plain(said))
            draw(charts.swapped_names(rows))
    st.caption(wording.MARKS)
    unlike = table.loc[~(table["masked alike"] | table["harmless"]), "name"].unique().tolist()
    if sides == "both" and unlike:
        st.caption(
            f"The recognizer, which finds the names to mask, reads the pair differently with these names: "
            f"{plain(joined(unlike))}. A masked model then gets other tags, which can change its verdict."
        )


def across_corpus() -> None:
    """Draw the flip rates for one type of name, and the swaps behind them. The rates follow a reader's rejections."""
    models = model_choice.choose_two()
    opened = current_corpus.current(models)
    left, settings = st.columns([4, 1], gap="medium")
    with settings:
        top, (typed, typed_type) = st.container(), _typed_names()
        default = typed_type if typed_type in REPLACEMENT_NAMES else None
        type_ = controls.one_of(
            top.selectbox, "Kind of name to replace", REPLACEMENT_NAMES, "replace", default
        )
        own = _fitting(typed, typed_type, type_)
    with left, heading.result():
        swapping = partial(swapped_corpus, opened.corpus, type_, own)
        swapped = opened.result(("swapped", type_, *own), swapping, shared=not own)
        key, label = (
            ("flips", *models, type_, *own),
            f"Swap the name in {counted(len(swapped.swaps) // 2, 'pair')}",
        )
        if not long_job.may_start(opened, key, label, len(swapped.edited.pairs), models):
            st.markdown(wording.INTRODUCTION)
            return
        test = opened.result(key, partial(swapped.run, models), shared=not own).without(
            controls.get(_REJECTED) or ()
        )
        result = wording.result(test)
        heading.answer(result.answer)
        if drawn := {rate.model: rate for rate in test.rates if rate.sides == "both" and rate.swaps}:
            draw(charts.flip_rates(drawn))
        st.markdown(
            plain(" ".join([wording.INTRODUCTION, *map(wording.difference_sentence, test.differences)]))
        )
    tables.show(result.table, result.title, result.conditions)
    conditions.warn(result.notes)
    conditions.show(result.conditions, [*result.findings, wording.METHOD.format(kind=wording.a_kind(type_))])
    if current_corpus.may_show_text(opened):
        _faults(test)


def _faults(test: SwapTest) -> None:
    faults = {sides: test.faults(sides) for sides in wording.FAULT_TITLES}
    st.subheader("Read the swaps that either model failed", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        sides = controls.one_of(
            st.segmented_control,
            "List",
            faults,
            "listed",
            title=lambda sides: f"{wording.FAULT_TITLES[sides]} ({faults[sides].index.nunique():,})",
            label_visibility="collapsed",
        )
        if test.rejected:
            st.button("Restore all", icon=":material/undo:", on_click=controls.put, args=(_REJECTED,))
    if not (places := faults[sides].index.unique().tolist()):
        st.info("No model failed a swap of this kind.")
        return
    st.caption("If a swap changed more than a name, reject it. The rates above will then leave it out.")
    swapped, rejected = test.swapped, set(controls.get(_REJECTED) or ())
    title = f"{wording.FAULT_TITLES[sides]}. {wording.title(swapped)}"
    for place in map(places.__getitem__, tables.page_of(len(places), title)):
        swap, id_ = swapped.swaps[place], swapped.ids[place]
        text, actions = st.container(border=True).columns([6, 1], vertical_alignment="center")
        text.html(markup.fault(swap, faults[sides].loc[[place]], id_ in rejected))
        with actions:
            st.button(
                "Restore" if id_ in rejected else "Reject",
                key=controls.key(f"reject {place}"),
                on_click=controls.put,
                args=(_REJECTED, *sorted(rejected ^ {id_})),
            )
            pair_input.open_link(
                swap.edit.pair, swap.entity.corrections_with(swap.name, swap.sides, is_typed=True)
            )
    tables.footer(partial(wording.faults_table, test, sides), title, test.conditions)


def of_shipped_models() -> None:
    """Draw the rates of DA and the encoder under each masking."""
    figures = read_figures("family-swaps")
    rates = list(map(FlipRate.of, figures["rates"]))
    answer, details = names_followed()
    with heading.result():
        heading.answer(answer)
        side_by_side({rate.model: wording.shipped_title(rate.model) for rate in rates})
    st.markdown(plain(details))
    title = f"Swaps of a person's name in {figures['corpus']}, with 95% intervals"
    tables.footer(wording.rates_table(rates), title)
    conditions.explain_method(
        wording.METHOD.format(kind="a person"),
        "The encoder was trained on swaps in the claim alone, though not on these names, and DA was not. We tested "
        "pseudonyms on the encoder only.",
    )


def side_by_side(titles: Mapping[str, str]) -> None:
    """Draw a chart for each kind of swap. `titles` has the shipped models to draw, by their ids."""
    rates = [FlipRate.of(rate) for rate in read_figures("family-swaps")["rates"] if rate["model"] in titles]
    for (sides, (title, key)), column in zip(
        wording.KINDS_OF_SWAP.items(), st.columns(2, border=True), strict=True
    ):
        with column:
            st.markdown(f"###### {title}", anchors=False)
            st.markdown(key)
            draw(charts.flip_rates({titles[rate.model]: rate for rate in rates if rate.sides == sides}))
