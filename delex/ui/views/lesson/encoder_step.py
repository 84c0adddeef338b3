"""The lesson's step on whether a pretrained encoder follows names too."""

import streamlit as st

from delex.render import swap_charts
from delex.render.results import score_tables
from delex.render.results.conclusions import names_followed
from delex.render.text import plain
from delex.results.figures import read_figures
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS, has_encoder
from delex.ui.views.lesson import steps
from delex.ui.widgets import encoder_status
from delex.ui.widgets.drawing import draw


def does_an_encoder_follow() -> None:
    """Step 7: name swaps, for DA and the pretrained encoder."""
    st.write(
        "The models so far learnt all they know from FEVER. A pretrained encoder has read far more before it "
        "meets that corpus. Does it have the bias too? Both models here read the names."
    )
    encoder_status.show()
    if has_encoder():
        titles = {PAPER_MODELS[0]: "DA", ENCODER_MODELS[0]: "Pretrained encoder"}
        steps.swap_names_for(titles)
    figures = read_figures("family-swaps")
    st.markdown(f"**One pair proves little.** {plain(names_followed(figures))}")
    draw(swap_charts.by_family(score_tables.flip_rates(figures)))
