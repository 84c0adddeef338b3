"""The tab that lists terms by their lean, with the chosen term beside the list and its pairs below."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display.text import plain, shortened
from delex.edits.replacement_names import REPLACEMENT_NAMES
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
from delex.vocabulary import GLOSSARY


class ListOfTerms(NamedTuple):
    """The kind of term that one list has."""

    title: str
    kinds: list[str]  # as the counts name them
    plural: str
    meaning: str = ""


NAMES, PHRASES, TAGS = "Entities", "Phrases", "Tags"
LISTS = {
    NAMES: ListOfTerms("Names and numbers", ["entity"], "names, dates and numbers"),
    "Words": ListOfTerms("Words", ["word"], "words"),
    PHRASES: ListOfTerms("Phrases", ["phrase"], "phrases"),
    TAGS: ListOfTerms("Tags", ["tag", "overlap"], "tags and patterns of tags", GLOSSARY["tag"][1]),
    "Supersenses": ListOfTerms(
        "Supersenses",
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
    """Draw one of the LISTS, for one corpus's counts."""
    listed, answer = LISTS[view], st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = controls.bound("kind", view, partial(controls.put, "terms"))
        st.selectbox("Kind", LISTS, format_func=lambda each: LISTS[each].title, width=210, **kind)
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
    which = f"contain “{search}”" if search.strip() else f"are in {fewest:,} or more different claims"
    title = f"{listed.plural.capitalize()} {SIDES[side]} that {which}, in {counts.title}. {_ORDERS[order]} come first"
    _explore(source, counts, rows, side, title)
    conditions.warn(list(filter(None, [listed.meaning, source.phrases_note if view == PHRASES else ""])))
    conditions.explain_method(*wording.lean_method(fewest), bias_tables.length_sentence(counts))


def choose_side(name: str, default: Side) -> Side:
    """Draw the choice of where in a pair terms are counted. `name` is that of its setting."""
    return controls.one_of(st.selectbox, "Count terms", SIDES, name, default, SIDES.__getitem__, width=190)


def choose_fewest() -> int:
    """Draw the choice of how many claims a term must be in, to be tested."""
    label = "Fewest different claims that a term must be in"
    return controls.whole_number(label, "fewest", bias_significance.MIN_CLAIMS, 1, 10**6)


def pick(table: pd.DataFrame, names: Sequence[str], title: str, whole: Callable[[], pd.DataFrame]) -> int:
    """Draw a list of terms with its export, and return the place of the one that was clicked, or else 0.

    Args:
        table: The terms that are listed.
        names: What a link calls each.
        title: The export's title. It must change whenever the rows do, or an old selection would stay.
        whole: Makes the table to export.
    """

    def keep(selection: Any) -> None:
        controls.put("picked", *(names[row] for row, _ in selection["cells"]))

    selecting = controls.on_select(title, keep)
    st.dataframe(table, selection_mode="single-cell", alt=title, **_layout(table, 8), **selecting)
    tables.footer(whole, title)
    return names.index(picked) if (picked := controls.get_one("picked")) in names else 0


def describe(counts: Counts, row: pd.DataFrame, where: str) -> DeltaGenerator:
    """Draw one ranked term with its labels, and return a place for the buttons that act on it."""
    with st.container(border=True):
        st.subheader(
            plain(shortened(row["term"].iloc[0])), anchor=False, help="Click another term in the list."
        )
        st.write(plain(bias_tables.sentence(row.iloc[0], where)))
        draw(share_chart(counts, row))
        return st.container(horizontal=True, vertical_alignment="center")


def _explore(source: CountsSource, counts: Counts, rows: pd.DataFrame, side: Side, title: str) -> None:
    """Draw a list of ranked terms, and the picked term's labels and pairs."""
    if rows.empty:
        st.info("No term fits. Search for something else, or allow rarer terms under “More settings”.")
        return
    listing, detail = heading.result().columns([4, 3])
    with listing:
        table = bias_tables.shown(counts, rows[:_LISTED])[1:]
        row = rows.iloc[[pick(table, list(table["term"]), title, lambda: bias_tables.shown(counts, rows))]]
    term = Term(*row[["kind", "term", "type"]].iloc[0])
    with detail, describe(counts, row, SIDES[side]):
        is_read = controls.toggle("Read its pairs", "reading")
        if term.kind in PROBED_KINDS:
            st.button(
                "Does a model use it?",
                on_click=probe.open_on,
                args=(term, side, source),
                type="tertiary",
                icon=":material/science:",
            )
        if term.type in REPLACEMENT_NAMES:
            controls.page_link(
                "swaps", "Try it in your own pair", ":material/swap_horiz:", names=term.text, type=term.type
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
            table, title = bias_tables.shown(counts, rows[:_LISTED])[1:], f"{what}. {about}"
            st.dataframe(table, alt=title, **_layout(table, 6))
            tables.footer(partial(bias_tables.shown, counts, rows), title)


def _layout(table: pd.DataFrame, rows: int) -> dict[str, Any]:
    """The arguments of `st.dataframe` that show so many terms at a time, in the columns that fit half a screen."""
    return {
        "height": 35 * min(len(table), rows) + 38,
        "hide_index": True,
        "column_order": [name for name in bias_tables.MAIN_COLUMNS if name in table],
        "column_config": {
            "term": st.column_config.TextColumn(width=170),
            bias_tables.FOUND_IN: st.column_config.TextColumn(width=90),
            bias_tables.BEYOND_CHANCE: st.column_config.TextColumn(
                "clear?", help="Is the lean more than chance would explain?"
            ),
            bias_tables.LEAN: st.column_config.TextColumn(width=260),
            "pairs": st.column_config.NumberColumn(format="localized"),
        },
    }
