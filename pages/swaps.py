"""Replace a name with others, and see whether the verdict follows it."""

import streamlit as st

from delex.display.conditions import cut_notes
from delex.display.text import joined, plain, shortened
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.swap_targets import entities_of
from delex.edits.swappable import Sides, split_names
from delex.masking.masker import mask_pair
from delex.masking.policy import ENTITY_TYPES
from delex.nli.persistence import missing_counts
from delex.shipped.figures import read_figures
from delex.shipped.wording import names_followed
from delex.studies.ablation import tab as without_evidence
from delex.studies.swaps import charts as swap_charts
from delex.studies.swaps import swap_test
from delex.studies.swaps import tab as corpus_swaps
from delex.studies.swaps import wording as swap_text
from delex.studies.swaps.wording import KINDS_OF_SWAP
from delex.terms.bias_significance import most_biased_names
from delex.ui.state import controls
from delex.ui.widgets import (
    corrections,
    current_corpus,
    heading,
    model_choice,
    pair_input,
    tables,
)
from delex.ui.widgets.drawing import draw

_BIASED = 10
_SIDES: dict[Sides, str] = {"both": "Both sides", "claim": "Claim only"}
_EXPECTED = {
    "both": "We put the same new name into the claim and the evidence, so a good model keeps its verdict.",
    "claim": "We put the new name into the claim only. The evidence is then about someone or something else, so a "
    "good model stops saying “supports”.",
}
_ONE_SIDED = (
    "Only one of the two texts has this name. Another name changes what that text means, so it may rightly change "
    "the verdict."
)

heading.show(
    "Does another name change the verdict?",
    "A model that reads the evidence should not care whether a story is about Ann or about Bob. This page swaps a "
    "name for others, and counts the flips: the verdicts that change.",
    *("pair", "verdict", "masking", "tag", "pseudonym", "recognizer", "encoder", "DA", "FEVER", "interval"),
)
models = model_choice.choose_two()
pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.in_force()
with st.container(horizontal=True):
    typed = controls.text("Your own names, separated by commas", "names")
    own_type = controls.one_of(st.selectbox, "Kind of your names", ENTITY_TYPES, "type", width=190)
own = split_names(typed)


def own_for(type_: str) -> list[str]:
    """A name replaces only an entity of its own type."""
    if own and type_ != own_type:
        st.info(
            f"Each of your names is that of {swap_text.a_kind(own_type)}, so none replaces {swap_text.a_kind(type_)}. "
            "To use them here, change “Kind of your names”."
        )
    return own if type_ == own_type else []


views = ["This pair", "Across the corpus", "Does it read the evidence?", "DA and the encoder"]
view, tab = controls.tabs(views, "swaps")
single, across, ablated, families = (view == each for each in views)

if single:
    with tab:
        entities = entities_of(pair, fixes)
        if not entities:
            st.info("No name was found in this pair. Type one in, or use “Add a missed entity” on Compare.")
            st.stop()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            by_tag = {str(each.tag): each for each in entities}
            fitting = next((tag for tag, each in by_tag.items() if own and each.tag.type == own_type), None)
            tag = controls.one_of(
                st.selectbox,
                "Replace",
                by_tag,
                "pair.replace",
                fitting,
                lambda tag: f"{shortened(by_tag[tag].name)} ({tag})",
                width=320,
            )
            entity = by_tag[tag]
            options = list(_SIDES) if entity.is_on_both_sides else list(_SIDES)[:1]
            sides = controls.one_of(
                st.segmented_control, "Where to swap", options, "on", title=_SIDES.__getitem__
            )
            with_ours = controls.toggle("Add names from many cultures", "ours", True)
            counts = models[0].training_counts
            with_biased = counts and controls.toggle(
                "Add the names that lean most in training", "biased", help=heading.meaning("lean")
            )
        for note in missing_counts(models[:1]):
            st.caption(plain(note))
        own = own_for(entity.tag.type)
        biased = most_biased_names(counts, entity.tag.type, _BIASED) if counts and with_biased else []
        names = entity.usable([*own, *biased], with_ours)
        for note in swap_text.pair_notes(entity, own, names):
            st.info(plain(note))
        table = swap_test.swap_table(entity, names, sides, models, own)
        st.write(_EXPECTED[sides] if entity.is_on_both_sides else _ONE_SIDED)
        inputs = {model.name: model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models}
        for note in cut_notes(inputs):
            st.info(plain(note), icon=":material/info:")
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            rows = table[table["model"] == model.name]
            with column:
                st.subheader(plain(model.name), anchor=False)
                if sides == "both":
                    st.markdown(f"**{plain(swap_text.flips_sentence(rows))}**")
                else:
                    st.markdown(f"**{plain(swap_text.support_sentence(rows, model.labels))}**")
                draw(swap_charts.swapped_names(rows, model.labels))
        st.caption(swap_text.MARKS)
        if sides == "both" and (unlike := table.loc[~table["masked alike"], "name"].unique().tolist()):
            st.caption(
                f"The recognizer, which finds the names to mask, reads the pair differently with these names: "
                f"{plain(joined(unlike))}. A masked model then gets other tags, which can change its verdict."
            )
        if table["flipped"].any():
            st.subheader("The swaps that changed a verdict", anchor=False)
            tables.show(
                swap_text.flips_table(table),
                f"Swaps of {shortened(entity.name)} that change the verdict: {', '.join(m.name for m in models)}",
            )

if across:
    with tab:
        opened = current_corpus.current(models)
        type_ = controls.one_of(
            st.segmented_control,
            "Kind of name to replace",
            REPLACEMENT_NAMES,
            "replace",
            own_type if own_type in REPLACEMENT_NAMES else None,
        )
        corpus_swaps.show(opened, models, type_, own_for(type_))

if ablated:
    with tab:
        without_evidence.show(models)

if families:
    with tab:
        figures = read_figures("family-swaps")
        st.markdown(plain(names_followed()))
        rates = swap_text.family_rates(figures)
        for (sides, (title, key)), column in zip(
            KINDS_OF_SWAP.items(), st.columns(2, border=True), strict=True
        ):
            with column:
                st.markdown(f"**{title}.** {key}")
                with st.container(key=f"scrolling-{sides}"):
                    draw(swap_charts.by_family(rates[rates["sides"] == sides]))
        st.caption(
            "These are stored results, which do not depend on the pair or the models above. The encoder was trained "
            "on swaps in the claim alone, though not on these names, and DA was not. We tested pseudonyms on the "
            "encoder only. The thin lines are 95% intervals."
        )
        shipped = swap_text.rates_table([swap_test.FlipRate(**rate) for rate in figures["rates"]])
        tables.footer(shipped, f"Swaps of a person's name in {figures['corpus']}, with 95% intervals")
