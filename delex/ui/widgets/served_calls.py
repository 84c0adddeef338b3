"""Ask before a page calls a served model, and say what came of the calls. The shell does so for every page."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from delex.nli.calls import Calls, thread_working_for
from delex.render.text import plain
from delex.ui.state import visit
from delex.ui.state.calling import AwaitingClick, Visitor
from delex.ui.widgets import conditions

ALLOWANCE = 1000  # calls


@contextmanager
def after_a_click() -> Iterator[None]:
    """Run a page. Where it needs calls that the visitor has not agreed to, it ends in a question."""
    visitor = visit.current().caller
    try:
        with thread_working_for(visitor):
            yield
    except AwaitingClick as waiting:
        _ask(visitor, waiting.calls)
    finally:
        visitor.agreed, visitor.has_just_agreed = None, False
    conditions.warn([f"{note} That counts every page of this tab." for note in visitor.notes()])


def _ask(visitor: Visitor, calls: Calls) -> None:
    with st.container(border=True):
        st.markdown(f"**The model runs on a server, so the page waits for you.** {plain(str(calls))}")
        with st.container(horizontal=True):
            st.button(
                f"Make {calls.amount}",
                type="primary",
                icon=":material/send:",
                on_click=visitor.agree,
                args=(calls,),
            )
            if calls.number < ALLOWANCE:
                st.button(
                    f"Allow {ALLOWANCE:,} calls without asking",
                    help="These calls and later ones, on any page of this tab, until you reload it.",
                    on_click=visitor.agree,
                    args=(calls, ALLOWANCE),
                )
