"""The lesson's last step: whether masking is worth its cost on another corpus."""

import streamlit as st

from delex.guides.results.tabs import masking_gain
from delex.ui.state import controls
from delex.ui.widgets import heading


def when_masking_helps() -> None:
    """Step 8: the masking paper's main result, from its own network to a pretrained encoder."""
    st.write(
        "Is masking worth what it hides? We trained networks on FEVER, and tested them on FNC-1's news headlines."
    )
    with heading.result():
        masking_gain.show()
    controls.page_link(
        "results", "See the paper's analysis of real pairs", ":material/table_view:", paper="True"
    )
