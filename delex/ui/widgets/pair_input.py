"""The claim and evidence boxes. The pair lives in the session and the URL, so every page shares it."""

from collections.abc import Iterable
from urllib.parse import quote

import streamlit as st

from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.tokens import AnnotatedPair
from delex.lesson.examples import EXAMPLES, Example
from delex.masking.policy import Policy
from delex.render.text import plain
from delex.ui.widgets import corrections

_SIDES = ("claim", "evidence")
_LONGEST_LINK = 30_000  # bytes for each side; the server refuses a request past 64 KB


def example_picker() -> Example | None:
    """The example that the boxes hold, if they hold one."""
    typed = tuple(
        st.session_state.get(side, st.query_params.get(side, getattr(EXAMPLES[0], side))) for side in _SIDES
    )
    st.session_state["example"] = next((e.title for e in EXAMPLES if (e.claim, e.evidence) == typed), None)
    by_title = {example.title: example for example in EXAMPLES}

    def fill() -> None:
        if example := by_title.get(st.session_state["example"]):
            set_pair(example.claim, example.evidence)

    title = st.selectbox(
        "Example", list(by_title), key="example", on_change=fill, placeholder="Your own pair"
    )
    return by_title.get(title)


def typed_pair(policies: Iterable[Policy] = ()) -> AnnotatedPair:
    """Stops the page, with a note, while a box is empty. `policies` are those that will mask the pair."""
    texts = []
    for side, column in zip(_SIDES, st.columns([2, 3]), strict=True):
        fits = len(quote(st.session_state.get(side, ""), errors="replace")) <= _LONGEST_LINK
        text = column.text_area(
            side.capitalize(),
            getattr(EXAMPLES[0], side),
            height=100,
            key=side,
            bind="query-params" if fits else None,
            persist_state="session",
        )
        if not fits:
            st.query_params.pop(side, None)
            column.caption("Too long for a link: the page's address leaves this text out.")
        texts.append(text)
    if empty := [side for side, text in zip(_SIDES, texts, strict=True) if not text.strip()]:
        st.info(f"Type the {' and the '.join(empty)}, then press Ctrl+Enter. Or pick an example.")
        st.stop()
    pair, last = Pair(*texts), st.session_state.get("annotated")
    recognizers = {policy.recognizer for policy in policies} - {""}
    if (
        last is None
        or [last.claim.text, last.evidence.text] != texts
        or recognizers - set(last.claim.variants)
    ):
        st.session_state["annotated"] = annotate(pair.claim, pair.evidence, recognizers)
    annotated: AnnotatedPair = st.session_state["annotated"]
    return annotated


def set_pair(claim: str, evidence: str) -> None:
    st.session_state.update(claim=claim, evidence=evidence)
    corrections.clear()


def open_button(pair: Pair, key: str, page: str = "Compare") -> None:
    if st.button(f"Open in {plain(page)}", key=key, icon=":material/open_in_new:", type="tertiary"):
        set_pair(pair.claim, pair.evidence)
        st.switch_page(f"pages/{page.lower()}.py")
