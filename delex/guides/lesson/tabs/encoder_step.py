"""The lesson's step on whether a pretrained encoder follows names too."""

import streamlit as st

from delex.display.text import plain
from delex.shipped.wording import names_followed
from delex.studies.swaps.tabs import shipped
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS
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
        shipped.side_by_side({PAPER_MODELS[0]: "DA", ENCODER_MODELS[0]: "Encoder"})
    st.write(
        f"{plain(details)} The encoder had help: its training included pairs with another name in the claim alone, and "
        "DA's did not."
    )
