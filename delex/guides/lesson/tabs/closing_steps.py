"""The lesson's last two steps, which show stored figures from many pairs."""

import streamlit as st

from delex.display.text import plain
from delex.guides.results.tabs import stored
from delex.shipped.wording import names_followed
from delex.studies.swaps.tab import side_by_side
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS
from delex.ui.state import controls
from delex.ui.widgets import heading


def does_an_encoder_follow() -> None:
    """Step 7: name swaps, for DA and the pretrained encoder."""
    st.write(
        "One pair proves little, so we swapped names in hundreds. Beside DA stands the *encoder*, a larger network, which "
        "learnt English from a great deal of text before we trained it on FEVER. Nothing is masked here."
    )
    answer, details = names_followed()
    with heading.result():
        heading.answer(answer)
        side_by_side({PAPER_MODELS[0]: "DA", ENCODER_MODELS[0]: "Encoder"})
    st.write(
        f"{plain(details)} The encoder had help: its training included pairs with another name in the claim alone, and "
        "DA's did not."
    )


def when_masking_helps() -> None:
    """Step 8: the masking paper's main result, from its own network to a pretrained encoder."""
    st.write(
        "Is masking worth what it hides? We trained networks on FEVER, and tested them on FNC-1's news headlines."
    )
    with heading.result():
        stored.masking_gain()
    controls.page_link(
        "results", "See the paper's analysis of real pairs", ":material/table_view:", paper="True"
    )
