"""Lists the pages and runs one. Start it with `delex app` or `streamlit run app.py`."""

import gc

import streamlit as st

gc.set_threshold(50_000)  # at Python's 700, loading the libraries and tables starts many full collections

from delex.ui import shell  # noqa: E402


def main() -> None:
    shell.run(
        {
            "": [
                st.Page("pages/compare.py", title="Compare", icon=":material/view_column:", default=True),
                st.Page("pages/lesson.py", title="Lesson", icon=":material/school:"),
                st.Page("pages/results.py", title="Results", icon=":material/leaderboard:"),
            ],
            "Probe a model": [
                st.Page("pages/importance.py", title="Importance", icon=":material/highlight:"),
                st.Page("pages/swaps.py", title="Name swaps", icon=":material/swap_horiz:"),
                st.Page("pages/dial.py", title="Dial", icon=":material/tune:"),
            ],
            "Study a corpus": [
                st.Page("pages/data.py", title="Data", icon=":material/table:"),
                st.Page("pages/bias.py", title="Bias", icon=":material/balance:"),
                st.Page("pages/errors.py", title="Errors", icon=":material/rule:"),
                st.Page("pages/impact.py", title="Resource impact", icon=":material/menu_book:"),
                st.Page("pages/report.py", title="Report", icon=":material/description:"),
            ],
        }
    )


app = st.App(main, lifespan=shell.lifespan, middleware=shell.MIDDLEWARE)
