"""A button in front of work that would keep a slow model busy for long."""

from collections.abc import Hashable, Sequence

import streamlit as st

from delex.nli.interface import NLIModel
from delex.ui import waiting
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import OpenCorpus


def may_start(
    opened: OpenCorpus,
    key: Hashable,
    label: str,
    pairs: int,
    models: Sequence[NLIModel],
    hint: str = "The tiny DA models",
) -> bool:
    """Whether the work is done already or is quick, or the visitor has pressed the button that this draws.

    Call it in every run, since it takes one place on the page whether or not it draws the button.

    Args:
        opened: The corpus that the pairs are made from.
        key: What tells this work from any other, and names its result in `opened`.
        label: The button's, to which the time is added.
        hint: What would be quicker, as the subject of a sentence.
    """
    place, slow = st.empty(), [model for model in models if model.pairs_a_second]
    if opened.has(key) or (seconds := opened.judging_time(slow, pairs)) <= waiting.QUICK:
        return True
    is_pressed = place.button(waiting.with_time(label, seconds), key=controls.key(label), type="primary")
    if has_started := visit.has_started(key, is_pressed):
        place.empty()
    else:
        st.caption(
            f"This asks each model for about {pairs:,} verdicts, counting those on edited pairs. {hint} are quicker."
        )
    return has_started
