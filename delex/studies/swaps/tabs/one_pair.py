"""The typed pair with other names in it, and with harmless edits."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from delex.display.conditions import cut_notes
from delex.display.text import joined, plain, shortened
from delex.edits.swap_targets import entities_of
from delex.edits.swappable import Sides, Swappable
from delex.masking.masker import mask_pair
from delex.nli.interface import NLIModel
from delex.nli.persistence import missing_counts
from delex.studies.swaps import charts, wording
from delex.studies.swaps.swap_test import swap_table
from delex.studies.swaps.tabs import own_names
from delex.terms.bias_significance import most_biased_names
from delex.ui.state import controls
from delex.ui.widgets import conditions, corrections, heading, model_choice, pair_input, tables
from delex.ui.widgets.drawing import draw

_BIASED = 10
_SIDES: dict[Sides, str] = {"both": "Both sides", "claim": "Claim only"}
_ONE_SIDED = "Only one of the two texts has this name, so another name may rightly change the verdict."


def show() -> None:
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
    top, typed = st.container(), own_names.ask()
    by_tag = {str(each.tag): each for each in entities}
    fitting = next((tag for tag, each in by_tag.items() if typed.names and each.tag.type == typed.type), None)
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
    own, counts, biased = typed.of_type(entity.tag.type), first.training_counts, []
    with_ours = controls.toggle("Add built-in names", "ours", True)
    if counts and controls.toggle("Add names that lean", "biased", help=heading.meaning("lean")):
        biased = most_biased_names(counts, entity.tag.type, _BIASED)
    for note in missing_counts([first]):
        st.caption(plain(note))
    return entity, sides, entity.usable([*own, *biased], with_ours), own


def _verdicts(table: pd.DataFrame, models: Sequence[NLIModel], sides: Sides) -> None:
    for model, column in zip(models, st.columns(len(models), border=True), strict=True):
        rows = table[table["model"] == model.name]
        with column:
            st.markdown(f"###### {plain(model.name)}", anchors=False)
            said = (
                wording.flips_sentence(rows)
                if sides == "both"
                else wording.support_sentence(rows, model.labels)
            )
            st.markdown(plain(said))
            draw(charts.swapped_names(rows, model.labels))
    st.caption(wording.MARKS)
    unlike = table.loc[~(table["masked alike"] | table["harmless"]), "name"].unique().tolist()
    if sides == "both" and unlike:
        st.caption(
            f"The recognizer, which finds the names to mask, reads the pair differently with these names: "
            f"{plain(joined(unlike))}. A masked model then gets other tags, which can change its verdict."
        )
