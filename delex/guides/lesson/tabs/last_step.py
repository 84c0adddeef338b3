"""The lesson's last step: whether masking is worth its cost on another corpus."""

import streamlit as st

from delex.guides.results.tabs import masking_gain
from delex.ui.state import controls
from delex.ui.widgets import heading


def when_masking_helps() -> None:
    """Step 8: the masking paper's main result, from its own network to a pretrained encoder."""
    st.write(
        "A name is a shortcut that fails on other text. Masking takes it away, and also hides things that a reader needs. "
        "To weigh the two, we trained networks on FEVER and tested them on news headlines, in FNC-1."
    )
    with heading.result():
        masking_gain.show()
    controls.page_link(
        "results", "See the paper's analysis of real pairs", ":material/table_view:", paper="True"
    )
