"""A download button whose file holds all that the visitor typed before they clicked it.

A text box sends its text when it loses the focus, which is as the click begins. Streamlit's own button would
then offer the file of the run before, or one that is gone. This one first has the page run again.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from delex.ui.state import controls, links

_AFTER_A_RUN = st.components.v2.component(
    "download_after_a_run", js=Path(__file__).with_suffix(".js").read_text("utf-8"), isolate_styles=False
)


def button(
    label: str,
    content: str | bytes | Callable[[], str | bytes],
    file_name: str,
    name: str,
    on_saved: Callable[[], None] | None = None,
    **arguments: Any,
) -> None:
    """Draw a download button.

    Args:
        label: The button's text, as Markdown.
        content: The file. A function makes it only when it is downloaded, and cannot read the visit.
        file_name: The name that the file is saved under.
        name: Tells this button from the page's others. It must not change with what is typed beside it.
        on_saved: Called once the browser has been given the file. With it, give `content` ready-made.
        **arguments: Passed to `st.download_button`, such as `icon` and `type`.
    """
    with st.container(key=f"download-{links.digest(controls.key(name))}", width="content"):
        st.download_button(
            label,
            content,
            file_name,
            key=controls.key(f"download {name}"),
            on_click=on_saved or "ignore",
            **arguments,
        )
        asked, state = controls.component_state(f"ask {name}", "asked")
        _AFTER_A_RUN(data={"answered": asked}, **state)
