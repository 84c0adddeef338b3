"""The stored flip rates of the shipped models."""

from collections.abc import Mapping

import streamlit as st

from delex.display.text import plain
from delex.shipped.figures import read_figures
from delex.shipped.wording import names_followed
from delex.studies.swaps import charts, wording
from delex.studies.swaps.swap_test import FlipRate
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw


def show() -> None:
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
