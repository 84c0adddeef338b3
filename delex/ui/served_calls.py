"""Ask before a page calls a served model, and say what came of the calls. The shell does so for every page."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from delex.display.text import plain
from delex.nli.prompting.calls import Calls, NoLabelsError, thread_working_for
from delex.ui.offers import offered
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
    except NoLabelsError as error:
        st.error(plain(str(error)), icon=":material/error:")
        with st.container(horizontal=True):
            _offer_to_ask_again(visitor)
            _offer_to_decline()
    else:
        if notes := visitor.notes():
            conditions.warn([f"{' '.join(notes)} That counts every page of this tab."])
            _offer_to_ask_again(visitor)
    finally:
        visitor.agreed, visitor.has_just_agreed = None, False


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
            _offer_to_decline()


def _offer_to_ask_again(visitor: Visitor) -> None:
    st.button(
        "Ask again",
        icon=":material/refresh:",
        help="Forgets the replies that gave no answer. The others are kept, and cost nothing more.",
        on_click=visitor.ask_again,
    )


def _offer_to_decline() -> None:
    def leave_out_served_models() -> None:
        served = {name for name, offer in offered().by_name.items() if offer.identity.host}
        first, second = (None if name in served else name for name in visit.workspace().models)
        visit.workspace().models = first, second

    st.button("Decline, and use models on this machine", on_click=leave_out_served_models)
