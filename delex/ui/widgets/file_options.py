"""The Data page's controls for a user's own file: its sheet or encoding, its columns and its labels."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

import streamlit as st

from delex.corpora.io import workbooks
from delex.corpora.io.columns import Columns
from delex.corpora.io.pair_reader import ReadOptions, read_file, stances_and_bodies
from delex.corpora.io.sources import Source
from delex.corpora.labels import Meaning, meaning_of
from delex.display.text import plain
from delex.errors import ChoiceError
from delex.language.annotation_cache import DiskStore
from delex.ui.classroom import memory_store
from delex.ui.state import controls, links, visit
from delex.ui.state.open_corpus import OpenCorpus

T = TypeVar("T")

_AUTOMATIC, _NONE, _KEEP = "(find by name)", "(none)", "(keep)"
_DETECTED, _WITH_PAIRS = "(detect the encoding)", "(the one with pairs)"
_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1250",
    "cp1251",
    "cp1252",
    "iso-8859-2",
    "mac-roman",
    "shift_jis",
    "gb18030",
)
_MOST_MAPPED = 12
_PATHS = (
    "Pick a column. If the text lies deeper inside a JSON record, type its path, such as `passages[].text`."
)
# For each role: what it may be other than a column, and its help.
_ROLES = {
    "Claim": ([_AUTOMATIC], _PATHS),
    "Evidence": ([_AUTOMATIC], f"{_PATHS} Join several with a plus sign, as in `title + text`."),
    "Label": ([_AUTOMATIC, _NONE], None),
    "Split": ([_AUTOMATIC, _NONE], "The column that says whether a row is for training, dev or test."),
    "Id": (
        [_AUTOMATIC, _NONE],
        "A file of predictions is matched to the pairs by this column. Without one, the rows are numbered from 1.",
    ),
    "Group": (
        [_NONE],
        "Choose a column if rows that share its value belong together, such as those about one story. They then stay "
        "in the same split, and do not count as independent evidence.",
    ),
}


def read(sources: list[Source], origin: str) -> OpenCorpus | None:
    """Draw the controls, and read the file as they say.

    None while the user has a choice to make. A new file has a new origin, and so fresh controls.
    """
    source, bodies = stances_and_bodies(sources)
    with (row := st.container(horizontal=True)):
        options = _sheet_or_encoding(source, origin, ReadOptions(bodies=bodies, skip_bad_rows=True))
    if options.sheet:  # each sheet is a corpus of its own
        origin = f"{origin}-{links.digest(options.sheet)}"
    found = _read("as found", origin, source, options)
    if isinstance(found, ChoiceError) and found.mended_by == "sheet":
        st.info(f"{plain(found.cause)} Choose the sheet above.")
        return None
    names = found.names if isinstance(found, ChoiceError) else found.corpus.column_names
    needs_help = isinstance(found, ChoiceError) or not all(map(meaning_of, found.corpus.own_labels))
    with row.expander("Columns and labels", expanded=needs_help, icon=":material/tune:"):
        options = replace(options, columns=_columns(list(names), origin))
        opened = found if options.columns == Columns() else _read("as asked", origin, source, options)
        if isinstance(opened, ChoiceError):
            st.info(f"{plain(opened.cause)} Choose the {opened.mended_by.replace('_', ' ')} above.")
            return None
        mapping = _label_map(opened)
    if not mapping:
        return opened
    arguments = *opened.arguments, "--label-map", ",".join(f"{old}={new}" for old, new in mapping.items())
    return opened.result(
        ("mapped", *mapping.items()),
        lambda _: OpenCorpus(opened.corpus.relabelled(mapping), origin, opened.store, arguments=arguments),
    )


def _sheet_or_encoding(source: Source, origin: str, options: ReadOptions) -> ReadOptions:
    if source.suffix in workbooks.SUFFIXES:
        sheets = _kept("sheets", source, lambda: list(workbooks.read_sheets(source)))
        if len(sheets) < 2:
            return options
        sheet = controls.one_of(
            st.selectbox,
            "Sheet",
            [_WITH_PAIRS, *sheets],
            f"private.sheet of {origin}",
            title="Sheet: {}".format,
            label_visibility="collapsed",
            width=260,
        )
        return replace(options, sheet=sheet if sheet in sheets else None)
    if source.suffix in (".parquet", ".xml"):  # each declares its own
        return options
    encoding = controls.one_of(
        st.selectbox,
        "Encoding",
        [_DETECTED, *_ENCODINGS],
        f"private.encoding of {origin}",
        accept_new_options=True,
        label_visibility="collapsed",
        width=190,
    )
    return replace(options, encoding=None if encoding == _DETECTED else encoding)


def _read(slot: str, origin: str, source: Source, options: ReadOptions) -> OpenCorpus | ChoiceError:
    def attempt() -> OpenCorpus | ChoiceError:
        try:
            store = DiskStore() if source.content is None else memory_store()
            corpus = read_file(source, options)
            arguments = *_arguments(source, options), *["--skip-bad-rows"] * bool(corpus.skipped)
            return OpenCorpus(corpus, origin, store, arguments=arguments)
        except ChoiceError as error:
            return error.with_traceback(None)  # its frames hold all the rows

    return _kept(slot, (origin, source, options), attempt)


def _arguments(source: Source, options: ReadOptions) -> list[str]:
    """The words with which a command reads this file as these controls do."""

    def named(file: Source) -> str:
        return str(file.path.resolve() if file.content is None else file.path)

    chosen = {f"{role}-column": name for role, name in vars(options.columns).items()}
    chosen |= {"sheet": options.sheet, "encoding": options.encoding}
    chosen["bodies"] = named(options.bodies) if options.bodies else None
    flags = (word for flag, value in chosen.items() if value is not None for word in (f"--{flag}", value))
    return [named(source), *flags]


def _kept(slot: str, asked: object, compute: Callable[[], T]) -> T:
    """Return a slot's last result, or compute it. It is kept for the browser, never in a cache that visitors share."""
    readings = visit.workspace().kept.readings
    if slot not in readings or readings[slot][0] != asked:
        with st.spinner("Reading the file…"):
            readings[slot] = asked, compute()
    return cast(T, readings[slot][1])


def _columns(names: list[str], origin: str) -> Columns:
    chosen: dict[str, str | None] = {}
    places = [place for _ in range(2) for place in st.columns(3)]
    for (role, (others, note)), place in zip(_ROLES.items(), places, strict=True):
        name = controls.one_of(
            place.selectbox,
            f"{role} column",
            [*others, *names],
            f"private.{role} of {origin}",
            help=note,
            accept_new_options=role in ("Claim", "Evidence"),
        )
        chosen[role.lower()] = None if name == others[0] else "" if name == _NONE else name
    return Columns(**chosen)


def _label_map(opened: OpenCorpus) -> dict[str, str]:
    labels = opened.corpus.own_labels
    if not 0 < len(labels) <= _MOST_MAPPED:
        return {}
    st.caption(
        "To score a model, we need to know what your labels mean. We recognize the usual words. If your labels are "
        "numbers, say what each means, because corpora number them differently."
    )
    with st.container(horizontal=True):
        chosen = {
            label: controls.one_of(
                st.selectbox,
                f"“{plain(label)}” means",
                [_KEEP, *(meaning.value for meaning in Meaning), "-"],
                f"private.label {label} of {opened.origin}",
                title=lambda target: "unlabelled" if target == "-" else target,
                accept_new_options=True,
                width=190,
            )
            for label in labels
        }
    return {label: target for label, target in chosen.items() if target != _KEEP}
