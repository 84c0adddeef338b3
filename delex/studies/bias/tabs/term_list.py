"""The tabs that list terms by their lean. One term can be picked, to see its labels and its pairs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from delex.display.text import plain, shortened
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.shipped import published
from delex.studies.bias import tables as bias_tables
from delex.studies.bias import wording
from delex.studies.bias.charts import share_chart
from delex.studies.bias.tabs.source import SIDES, CountsSource
from delex.studies.probe import tab as probe
from delex.studies.probe.leans import KINDS as PROBED_KINDS
from delex.terms import bias_significance
from delex.terms.counts import Counts
from delex.terms.extraction import Side, Term
from delex.ui.state import controls
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import GLOSSARY, MASKING_PAPER


class TermTab(NamedTuple):
    """The kind of term that one tab lists."""

    kinds: list[str]  # as the counts name them
    plural: str
    meaning: str = ""


NAMES, PHRASES, TAGS = "Entities", "Phrases", "Tags"
LISTS = {
    NAMES: TermTab(["entity"], "names, dates and numbers"),
    "Words": TermTab(["word"], "words"),
    PHRASES: TermTab(["phrase"], "phrases", "A phrase has two or three words."),
    TAGS: TermTab(["tag", "overlap"], "tags and patterns of tags", GLOSSARY["tag"][1]),
    "Supersenses": TermTab(
        ["supersense"],
        "supersenses",
        "A supersense is a broad class of words from the WordNet dictionary, such as “motion” or “food”. When words "
        "are masked as well as names, each becomes a tag for its supersense.",
    ),
}

_ORDERS: dict[bias_significance.Order, str] = {
    "lmi": "Terms that are common and lean far",
    "significance": "Terms whose lean is least likely to be chance",
}
_LISTED = 200


def show(source: CountsSource, view: str) -> None:
    """Draw one of the tabs in LISTS, for one corpus's counts."""
    listed, answer = LISTS[view], st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = controls.text("Search", "term", icon=":material/search:", width=240)
        side = choose_side("tag_side", "both") if view == TAGS else choose_side("side", "claim")
        with st.popover("More settings", icon=":material/tune:"):
            order = controls.one_of(st.radio, "List first", _ORDERS, "order", title=_ORDERS.__getitem__)
            fewest = choose_fewest()
    counts = source.phrases(side) if view == PHRASES else source.counts
    rows = bias_significance.ranked(counts, listed.kinds, side, fewest, order, search)
    if len(rows):
        with answer:
            heading.answer(wording.list_answer(counts, rows, listed.plural, SIDES[side], search))
    if notes := f"{listed.meaning} {source.phrases_note * (view == PHRASES)}".strip():
        answer.caption(plain(notes))
    which = f"contain “{search}”" if search.strip() else f"are in {fewest:,} or more different claims"
    title = f"{listed.plural.capitalize()} {SIDES[side]} that {which}, in {counts.title}. {_ORDERS[order]} come first"
    _explore(source, counts, rows, side, title)
    warn_of_length(counts)
    if view == TAGS:
        with st.expander(f"The figures that {MASKING_PAPER} published for tags"):
            st.markdown(plain(f"{GLOSSARY['masking paper'][1]} {published.TAG_NOTE}"))
            tables.show(
                published.table(published.TAG_SHARES, "term"),
                f"Table 9 of {MASKING_PAPER}: the percentage of each tag's pairs that have each label",
            )
    conditions.explain_method(*wording.lean_method(fewest))


def choose_side(name: str, default: Side) -> Side:
    """Draw the choice of where in a pair terms are counted. `name` is that of its setting."""
    return controls.one_of(st.selectbox, "Count terms", SIDES, name, default, SIDES.__getitem__, width=190)


def choose_fewest() -> int:
    """Draw the choice of how many claims a term must be in, to be tested."""
    label = "Fewest different claims that a term must be in"
    return controls.whole_number(label, "fewest", bias_significance.MIN_CLAIMS, 1, 10**6)


def warn_of_length(counts: Counts) -> None:
    """Say so if the length of a claim leans to a label."""
    if length := bias_tables.length_sentence(counts):
        st.info(plain(length), icon=":material/straighten:")


def _explore(source: CountsSource, counts: Counts, rows: pd.DataFrame, side: Side, title: str) -> None:
    """Draw a list of terms, and the picked term's labels and pairs.

    `rows` are ranked. `title` must change whenever they do, or an old selection would stay.
    """
    if rows.empty:
        st.info("No term fits. Search for something else, or allow rarer terms under “More settings”.")
        return
    detail = st.container(border=True)
    st.caption(
        "A term leans to a label that it has more often than all pairs do (the top row), even if that is not its "
        "commonest label. Click a term to see it above. An export adds the figures of the statistical test"
        + f", and the terms after the first {_LISTED}" * (len(rows) > _LISTED)
        + "."
    )
    table = bias_tables.shown(counts, rows[:_LISTED])
    listed = rows[:_LISTED]

    def pick(selection: Any) -> None:  # the table opens with the prior
        controls.put("picked", *(listed["term"].iloc[max(row - 1, 0)] for row, _ in selection["cells"]))

    st.dataframe(
        table,
        height=min(35 * len(table) + 38, 353),
        selection_mode="single-cell",
        alt=title,
        **_layout(table),
        **controls.on_select(title, pick),
    )
    tables.footer(lambda: bias_tables.shown(counts, rows), title)
    row = listed.iloc[[int((listed["term"] == controls.get_one("picked")).argmax())]]
    term = Term(*row[["kind", "term", "type"]].iloc[0])
    with detail:
        words, chart = st.columns([2, 3], vertical_alignment="center")
        with chart:
            draw(share_chart(counts, row))
        with words:
            st.subheader(plain(shortened(term.text)), anchor=False)
            st.write(plain(bias_tables.sentence(row.iloc[0], SIDES[side])))
            with st.container(horizontal=True, vertical_alignment="center"):
                is_read = controls.toggle("Read its pairs", "reading")
                if term.type in REPLACEMENT_NAMES:
                    controls.page_link(
                        "swaps",
                        "Try it in your own pair",
                        ":material/swap_horiz:",
                        names=term.text,
                        type=term.type,
                    )
                if term.kind in PROBED_KINDS:
                    st.button(
                        "Does a model use it?",
                        on_click=probe.open_on,
                        args=(term, side, source),
                        type="tertiary",
                        icon=":material/science:",
                    )
        if is_read:
            source.show_pairs(term, side)


def fates(counts: Counts, by_fate: Mapping[str, pd.DataFrame], about: str) -> None:
    """Draw the leans that a masking removes, leaves and creates. `about` names the masking and the pairs."""
    for fate, rows in by_fate.items():
        what, meaning = wording.FATES[fate]
        st.subheader(f"{what}: {len(rows):,}" if len(rows) else f"{what}: none", anchor=False)
        if len(rows):
            st.markdown(plain(meaning))
            _listing(counts, rows, f"{what}. {about}")


def _listing(counts: Counts, rows: pd.DataFrame, title: str) -> None:
    table = bias_tables.shown(counts, rows[:_LISTED])
    st.dataframe(table, height=min(35 * len(table) + 38, 248), alt=title, **_layout(table))
    tables.footer(lambda: bias_tables.shown(counts, rows), title)


def _layout(table: pd.DataFrame) -> dict[str, Any]:
    """The arguments of `st.dataframe` that fit a table of terms on a laptop's screen, with the long meanings last."""
    shown = [name for name in table if name not in bias_tables.TEST_COLUMNS]
    return {
        "hide_index": True,
        "placeholder": "",
        "column_order": sorted(shown, key=lambda name: name == bias_tables.MEANING),
        "column_config": {"pairs": st.column_config.NumberColumn(format="localized")},
    }
