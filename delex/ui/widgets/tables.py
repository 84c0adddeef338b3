"""A table with its title and its export buttons."""

import math
import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from delex.display.conditions import description
from delex.display.exports import FORMATS
from delex.display.text import plain
from delex.scoring.conditions import Conditions
from delex.ui.offers import offered
from delex.ui.state import controls, links
from delex.ui.widgets import downloads

_NAMES = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX"}


def show(table: pd.DataFrame, title: str, conditions: Conditions | None = None) -> None:
    """Draw a table. `title` names the corpus, split, row count and models behind it. An export adds `conditions`."""
    st.dataframe(
        table,
        hide_index=True,
        height="content" if len(table) <= 16 else "auto",
        column_config={
            str(name): st.column_config.NumberColumn(format=f"%.{_decimals(column)}f")
            for name, column in table.select_dtypes("float").items()
        },
        placeholder="",
        alt=title,
    )
    footer(table, title, conditions)


def _decimals(column: "pd.Series[float]") -> int:
    """The decimals to show in a column: as many as any value needs, up to four, so that 69.0 lines up with 68.5."""
    return next((places for places in range(4) if column.round(places).equals(column)), 4)


def footer(
    table: pd.DataFrame | Callable[[], pd.DataFrame], title: str, conditions: Conditions | None = None
) -> None:
    """Draw a table's title and export buttons. A function makes its table only when it is exported."""

    def written(ending: str) -> str:
        ids = {offer.title: name for name, offer in offered().by_name.items() if offer.title != name}

        def with_ids(text: object) -> str:
            """Replace models' titles, which pages use, with their ids, which exports use."""
            titles = sorted(ids, key=len, reverse=True)
            return re.sub("|".join(map(re.escape, titles)), lambda match: ids.get(match[0], ""), str(text))

        frame = table if isinstance(table, pd.DataFrame) else table()
        frame = frame.rename(columns=with_ids).map(
            lambda cell: ids.get(cell, cell) if isinstance(cell, str) else cell
        )
        return FORMATS[ending](
            frame, with_ids(title), " ".join(description(conditions)) if conditions else ""
        )

    with st.container(horizontal=True, vertical_alignment="top"):
        st.caption(plain(title))
        with st.popover(
            "Export", icon=":material/download:", type="tertiary", key=controls.key(f"export {title}")
        ):
            for ending in FORMATS:
                name = f"{file_stem(title)}.{ending}"
                downloads.button(_NAMES[ending], partial(written, ending), name, f"{ending} {title}")


def page_of(count: int, title: str, size: int = 5) -> range:
    """Draw the page numbers of a long list, and return the indices to show.

    A list with another `title` starts on its first page.
    """
    pages, name = math.ceil(count / size), links.digest((title, count))
    number, _, listed = (controls.get_one("page") or "").partition("-")
    page = int(number) if listed == name and re.fullmatch(r"[1-9][0-9]{0,8}", number) else 1
    page = min(page, max(pages, 1))
    if pages > 1:
        st.pagination(
            pages, **controls.bound(f"page {name}", page, lambda n: controls.put("page", f"{n}-{name}"))
        )
    return range((page - 1) * size, min(page * size, count))


def file_stem(title: str) -> str:
    """A title as the start of a file's name."""
    return re.sub(r"\W+", "-", re.sub(r"(?<=\d),(?=\d)", "", title.lower())).strip("-")[:120]
