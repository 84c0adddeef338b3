"""The lesson's step on whether a pretrained encoder follows names too."""

import streamlit as st

from delex.display.text import plain
from delex.guides.lesson import charts
from delex.guides.lesson.tabs import steps
from delex.shipped.figures import read_figures
from delex.shipped.wording import names_followed
from delex.studies.swaps.wording import KINDS_OF_SWAP
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS
from delex.ui.state import controls
from delex.ui.widgets.drawing import draw


def does_an_encoder_follow() -> None:
    """Step 7: name swaps, for DA and the pretrained encoder."""
    st.write(
        "DA learnt to check claims from its training pairs alone. The **encoder** is a larger network, which learnt "
        "English from a great deal of text before we trained it on FEVER. Does it follow names too? Nothing is "
        "masked in this step."
    )
    steps.swap_names_for([PAPER_MODELS[0], ENCODER_MODELS[0]])

    figures = read_figures("family-swaps")
    st.markdown(f"**One pair proves little, so we tried many.** {plain(names_followed())}")
    titles = {PAPER_MODELS[0]: "DA", ENCODER_MODELS[0]: "Encoder"}
    for (sides, (title, key)), column in zip(KINDS_OF_SWAP.items(), st.columns(2, border=True), strict=True):
        with column:
            st.markdown(f"**{title}.** {key}")
            draw(charts.flips(figures, sides, titles))
    st.write(
        "The encoder had help: its training included pairs with another name in the claim alone, and DA's did not. "
        "So these charts do not show what pretraining does by itself."
    )
    st.caption(
        f"The names were swapped in those pairs that name a person on both sides, out of {plain(figures['corpus'])}. "
        "The line across the end of each bar is its 95% interval."
    )
    st.write(
        "**To sum up:** a model can learn a name as a shortcut to the label. Masking takes that shortcut away, and "
        "also hides things that a reader needs. Whether it is worth its cost depends on the model."
    )
    controls.page_link(
        "results", "See what masking buys and costs on the Results page", ":material/leaderboard:"
    )
