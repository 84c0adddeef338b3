"""Ask what the outputs of a model, or the values in a file of predictions, mean."""

from collections.abc import Iterable

import streamlit as st

from delex.corpora.labels import NO_LABEL, Meaning, meaning_of
from delex.display.conditions import SINGLE_SCORE
from delex.display.text import plain
from delex.nli.identity import Meanings
from delex.nli.names import SCORE_OUTPUTS
from delex.ui.state import controls

_AS_IT_IS = "(as it is)"
_MOST_ASKED = 12


def ask(owner: str, title: str, outputs: Iterable[str], more_labels: Iterable[str] = ()) -> None:
    """Draw a choice for each output whose name does not say what it means. Most models have none.

    Args:
        owner: names the model or the file, on every page.
        title: its name for the visitor.
        more_labels: choices beside the usual labels, such as a corpus's own.
    """
    if not 0 < len(unknown := _unknown(outputs)) <= _MOST_ASKED:
        return
    labels = dict.fromkeys([_AS_IT_IS, *(meaning.value for meaning in Meaning), *more_labels])
    with st.popover(
        "What its outputs mean", icon=":material/label:", key=controls.key(f"outputs of {owner}")
    ):
        st.caption(f"The outputs of {plain(title)} do not say what they mean, and they are never guessed.")
        if set(unknown) == set(SCORE_OUTPUTS):
            st.caption(SINGLE_SCORE)
        for output in unknown:
            controls.one_of(st.selectbox, f"“{plain(output)}” means", labels, _setting(owner, output))


def chosen(owner: str, outputs: Iterable[str]) -> Meanings:
    """The meanings that the visitor has given to these outputs so far, on any page."""
    said = ((output, controls.get_one(_setting(owner, output))) for output in _unknown(outputs))
    return tuple((output, label) for output, label in said if label and label != _AS_IT_IS)


def _unknown(outputs: Iterable[str]) -> list[str]:
    return [output for output in outputs if not meaning_of(output) and output != NO_LABEL]


def _setting(owner: str, output: str) -> str:
    return f"private.output {output} of {owner}"
