"""Replace a name with others, and see whether the verdict follows it."""

from functools import partial

import streamlit as st

from delex.analysis.evaluation import swap_test
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.perturbation import name_swaps
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.render import swap_charts
from delex.render.text import plain, shortened
from delex.results import encoder_tables
from delex.results.conclusions import names_followed
from delex.results.figures import read_figures
from delex.terms.leans import most_biased_names
from delex.ui.widgets import corrections, current_corpus, encoder_status, model_choice, pair_input, tables
from delex.ui.widgets.drawing import draw

_BIASED = 10
_SIDES: dict[name_swaps.Sides, str] = {"both": "Both sides", "claim": "Claim only"}
_EXPECTED = {
    "both": "The meaning is unchanged, so the verdict should be too.",
    "claim": "The claim is now about someone or something else, so support should vanish. A model that ignores names misses this.",
}

st.title("Does another name change the verdict?", anchor=False)
with st.container(horizontal=True):
    pair_input.example_picker()
    models = model_choice.choose_two()
encoder_status.show()
pair = pair_input.typed_pair()
typed = st.text_input("Your own names, separated by commas", key="names", bind="query-params")
own = [name.strip() for name in typed.split(",") if name.strip()]
single, across, families = st.tabs(
    ["This pair", "Across the corpus", "DA and the encoder"],
    key="swaps",
    on_change="rerun",
    bind="query-params",
)

if single.open:
    with single:
        entities = name_swaps.entities_of(mask_pair(pair, OANER, corrections.current()))
        if not entities:
            st.info(
                "No name was found in this pair. Type one in, or add it under “Correct the entities” on Compare."
            )
            st.stop()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            by_title = {f"{shortened(each.name)} ({each.tag})": each for each in entities}
            asked = st.query_params.get("type")  # by the Bias page, for a name of that type
            fitting = next((place for place, each in enumerate(entities) if each.tag.type == asked), None)
            entity = by_title[st.selectbox("Replace", list(by_title), fitting or 0, width=320)]
            options = list(_SIDES) if entity.is_on_both_sides else list(_SIDES)[:1]
            sides = st.segmented_control(
                "On", options, default="both", required=True, format_func=_SIDES.__getitem__
            )
            with_ours = st.toggle("With names from many cultures", True)
            counts = models[0].training_counts
            with_biased = counts and st.toggle("With the training data's most biased names")
        if asked in REPLACEMENT_NAMES and fitting is None:
            st.info(f"This pair has no {asked} to replace. Type one in, or pick another example.")
        biased = most_biased_names(counts, entity.tag.type, _BIASED) if counts and with_biased else []
        names = entity.usable([*own, *biased], with_ours)
        if left_out := [name for name in own if name not in names]:
            st.info(f"Left out, since the pair already has words of theirs: {plain(', '.join(left_out))}.")
        table = swap_test.swap_table(entity, names, sides, models)
        st.write(_EXPECTED[sides])
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            rows = table[table["model"] == model.name]
            with column:
                st.subheader(plain(model.name), anchor=False)
                st.markdown(
                    f"**{rows['flipped'].sum()} of {len(names)}** names change its verdict, *{plain(rows['verdict'].iloc[0])}*."
                )
                draw(swap_charts.swapped_names(rows, model.labels))
        if sides == "both" and (unlike := table.loc[~table["masked alike"], "name"].unique().tolist()):
            st.caption(
                f"The recognizer reads the pair differently with: {plain(', '.join(unlike))}. That alone can move a masked model."
            )
        if table["flipped"].any():
            st.subheader("The flips", anchor=False)
            flips = table[table["flipped"]].drop(columns=["flipped", "masked alike"])
            tables.show(
                flips,
                f"Swaps of {shortened(entity.name)} that change the verdict: {', '.join(m.name for m in models)}",
            )

if across.open:
    with across:
        opened = current_corpus.current(models)
        type_ = st.segmented_control("Type", list(REPLACEMENT_NAMES), default="person", required=True)
        names = own or REPLACEMENT_NAMES[type_]
        rates = opened.result(
            ("flips", *models, type_, *names),
            partial(swap_test.flip_rates, opened.corpus.pairs, models, type_, names),
        )
        tables.show(
            swap_test.rates_table(rates),
            f"Swaps of a {type_}. {opened.corpus.title}: {', '.join(m.name for m in models)}",
        )
        st.caption(
            f"Each pair with a {type_} on both sides gets one of {'your' if own else 'our'} names. Claim-only swaps "
            "are counted where the model said the claim was supported. Intervals resample groups of pairs."
        )

if families.open:
    with families:
        figures = read_figures("family-swaps")
        st.markdown(plain(names_followed(figures)))
        draw(swap_charts.by_family(encoder_tables.flip_rates(figures)))
        st.caption(
            "A swap on both sides should change nothing. A swap in the claim alone should end a verdict of support. "
            "The encoder's models were trained on claim-only swaps, with other names; DA's were not."
        )
        shipped = swap_test.rates_table([swap_test.FlipRate(**rate) for rate in figures["rates"]])
        tables.footer(shipped, f"Swaps of a person, with 95% intervals. {figures['corpus']}")
