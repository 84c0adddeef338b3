"""The tab that sets our figures beside those that Magnolini and Magnini published."""

from functools import partial

import streamlit as st

from delex.corpora.loading import find_split, how_to_get
from delex.display.text import plain
from delex.shipped.figures import read_figures
from delex.studies.impact import charts, wording
from delex.studies.impact.published import EXPERIMENTS, RTE5, repeat_experiment
from delex.ui import waiting
from delex.ui.state import visit
from delex.ui.state.open_corpus import open_public
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import IMPACT_PAPER

TITLE = f"Beside {IMPACT_PAPER}"

_RTE5_SPLITS = "rte5:dev", "rte5:test"


def show() -> None:
    """Draw a chart and a table for each of their corpora, and offer to run RTE-5 where it has been supplied."""
    extras = visit.current().extras
    figures = read_figures("impact") | extras.get("rte5", {})
    heading.answer(wording.published_answer(figures))
    st.caption(
        f"The {wording.RID} is how many more words a resource matches where the claim follows from its evidence. We "
        "did not use their programs, so compare the order of the resources, and not the figures."
    )
    for (title, record), column in zip(
        figures.items(), heading.result().columns(len(figures), border=True), strict=True
    ):
        with column:
            st.markdown(plain(title))
            draw(charts.rid_beside_paper(title, record))
    for title, record in figures.items():
        st.subheader(title, anchor=False)
        conditions.warn(list(filter(None, [EXPERIMENTS[title].caveat])))
        tables.show(
            wording.titled(wording.beside_paper(title, record)),
            f"Our figures beside Table 2 of {IMPACT_PAPER}. Ours are from {record['title']}",
        )
    if missing := [name for name in _RTE5_SPLITS if not find_split(name)]:
        st.caption(plain(f"They also used a corpus that we cannot include. {how_to_get(missing[0])}"))
    elif RTE5 not in figures and st.button(
        waiting.with_time("Run RTE-5", sum(open_public(name).reading_time() for name in _RTE5_SPLITS))
    ):
        run = partial(repeat_experiment, RTE5)
        extras["rte5"] = {RTE5: open_public("rte5:dev").result("table", run, shared=True)}
        st.rerun()
    st.subheader("What percentage of a claim's words does its evidence have?", anchor=False)
    tables.show(
        wording.overlap_table(figures),
        "The percentage of a claim's words that are also in its evidence, leaving out small words such as “the”. The "
        f"published figures are those that {IMPACT_PAPER} quote from Bentivogli et al. (2009)",
    )
    conditions.explain_method(
        wording.meanings(row["resource"] for record in figures.values() for row in record["rows"]),
        wording.rid_method("product"),
        wording.CLASSIFIER_METHOD,
        *(
            f"{title}: {wording.correlations(record)} {IMPACT_PAPER} report {EXPERIMENTS[title].pearson} for all the resources."
            for title, record in figures.items()
        ),
    )
