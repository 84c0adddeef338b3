"""Choose a corpus and its split: download a public one, or say how a user's own file is to be read."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

import streamlit as st

from delex.corpora.catalogue import NAMES, TEACHING, TEACHING_CAUTION, entry_of, split_of
from delex.corpora.corpus import corpus_title
from delex.corpora.downloads import get_split
from delex.corpora.io import workbooks
from delex.corpora.io.columns import Columns
from delex.corpora.io.formats import MAX_ROWS
from delex.corpora.io.pair_reader import ReadOptions, read_file, stances_and_bodies
from delex.corpora.io.sources import MAX_UNPACKED_BYTES, Source
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.loading import find_split, how_to_get, source_of
from delex.corpora.splits import own_splits, seeded_splits
from delex.display.text import plain
from delex.errors import ChoiceError, DelexError
from delex.language.annotation_cache import DiskStore
from delex.ui.classroom import is_class, memory_store
from delex.ui.progress import progress_bar
from delex.ui.state import controls, links, visit
from delex.ui.state.open_corpus import LOCAL, OpenCorpus, open_public
from delex.ui.widgets import current_corpus, heading
from delex.ui.widgets.current_corpus import FROM_LOCAL, FROM_PUBLIC, FROM_TEACHING, FROM_UPLOAD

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
_TEACHING_NOTE = (
    "A language model wrote and labelled these short pairs, and four names in them are planted to lean to a label. "
    + TEACHING_CAUTION
)


def pick() -> OpenCorpus | None:
    """Draw the choice of corpus, and open it. None while the user has yet to supply something."""
    local = current_corpus.started_with()
    kinds = [*([FROM_LOCAL] if local else []), FROM_TEACHING, FROM_PUBLIC, FROM_UPLOAD]
    with heading.place("corpus"):
        kind = controls.one_of(
            st.segmented_control, "Corpus", kinds, current_corpus.SOURCE, label_visibility="collapsed"
        )
    if kind == FROM_TEACHING:
        st.caption(_TEACHING_NOTE)
        return current_corpus.public(TEACHING)
    if kind == FROM_PUBLIC:
        return _public()
    if kind == FROM_LOCAL and local:
        return _open_file([source_of(local)], LOCAL) if Path(local).is_file() else open_public(local)
    return _upload()


def pick_split(opened: OpenCorpus) -> OpenCorpus:
    """Choose a split: one of the file's own if it has a column for them, or else a seeded one."""
    corpus = opened.corpus
    own = opened.result("splits", lambda _: own_splits(corpus), shared=True)
    note = (
        "A split is the part of a corpus that is for training, dev or test. These are the file's own."
        if corpus.columns.split
        else "We divide the pairs at random, and always in the same way: 80% for training, 10% for dev and 10% for test. "
        "Pairs that share a claim or evidence stay together."
    )
    name = controls.one_of(
        heading.place("corpus").selectbox,
        "Split",
        ["all rows", *(own or ("train", "dev", "test"))],
        f"private.split of {opened.origin}",
        title="Split: {}".format,
        label_visibility="collapsed",
        width=160,
    )
    if name == "all rows":
        return opened
    st.caption(note)
    parts = own or opened.result("parts", lambda _: seeded_splits(corpus), shared=True)
    if name not in parts:
        raise DelexError(
            f"{corpus_title(corpus.name)} has too few different pairs for a {name} split. Choose all rows."
        )
    return opened.narrowed(parts[name])


def fetched(name: str) -> OpenCorpus | None:
    """Open a public corpus, or else draw an offer to download it and return None."""
    if not find_split(name):
        entry = entry_of(name)
        if entry.apply_at or is_class():
            st.info(plain(how_to_get(name)))
            return None
        if not st.button(
            f"Download {entry.title} ({entry.download_size})", type="primary", icon=":material/download:"
        ):
            return None
        download(name)
        st.rerun()
    return current_corpus.public(name)


def download(name: str) -> None:
    """Fetch a public corpus that is not on this machine."""
    if not find_split(name):
        if is_class():
            raise DelexError(f"Downloads are off in a classroom. For the teacher: {how_to_get(name)}")
        with progress_bar() as progress:
            get_split(name, progress)


def _public() -> OpenCorpus | None:
    name = controls.one_of(
        st.selectbox, "Name", NAMES, current_corpus.PUBLIC_NAME, "fever:dev", corpus_title, width=320
    )
    entry = entry_of(name)
    st.caption(
        plain(
            f"{corpus_title(name)} was published with {split_of(name).rows:,} rows. Source: {entry.citation}. "
            f"Licence: {entry.licence}."
        )
    )
    return fetched(name)


def _upload() -> OpenCorpus | None:
    kept = visit.workspace().kept
    controls.upload_several(
        "CSV, TSV, Excel, JSON, Parquet or RTE XML, with claims, their evidence and any labels. For FNC-1, upload both files.",
        "uploader",
        visit.workspace().set_uploads,
    )
    if kept.uploads:
        return _open_file(list(kept.uploads), kept.upload_origin)
    st.caption(
        "An upload stays in the server's memory, for this browser alone, and is never written to disk. "
        f"A file can have up to {MAX_ROWS:,} rows, and a compressed one may unpack to {MAX_UNPACKED_BYTES // 10**6:,} MB."
    )
    return None


def _open_file(sources: list[Source], origin: str) -> OpenCorpus | None:
    """Draw the choice of a file's sheet or encoding, columns and labels, and read it as they say.

    None while the user has a choice to make. A new file has a new origin, and so fresh controls.
    """
    source, bodies = stances_and_bodies(sources)
    with (row := st.container(horizontal=True)):
        options = _sheet_or_encoding(source, origin, ReadOptions(bodies=bodies, skip_bad_rows=True))
    if options.sheet:  # each sheet is a corpus of its own
        origin = f"{origin}-{links.digest(options.sheet)}"
    unaided = _read("as found", origin, source, options)
    needs_help = isinstance(unaided, ChoiceError)
    if isinstance(unaided, ChoiceError) and unaided.mended_by == "sheet":
        st.info(f"{plain(unaided.cause)} Choose the sheet above.")
        return None
    names = unaided.names if isinstance(unaided, ChoiceError) else unaided.corpus.column_names
    folded, in_view = row.expander("Columns and labels", needs_help, icon=":material/tune:"), st.container()
    with folded:
        options = replace(options, columns=_columns(list(names), origin))
        opened = unaided if options.columns == Columns() else _read("as asked", origin, source, options)
        if isinstance(opened, ChoiceError):
            st.info(f"{plain(opened.cause)} Choose the {opened.mended_by.replace('_', ' ')} above.")
            return None
    with folded if all(map(meaning_of, opened.corpus.own_labels)) else in_view:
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
            skipping = ["--skip-bad-rows"] if corpus.skipped else []
            return OpenCorpus(corpus, origin, store, arguments=(*_arguments(source, options), *skipping))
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
    for (role, (others, note)), place in zip(_ROLES.items(), st.columns(len(_ROLES)), strict=True):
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
    with st.container(horizontal=True, vertical_alignment="bottom"):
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
        st.caption("To score a model, say what your labels mean. Corpora number them differently.")
    return {label: target for label, target in chosen.items() if target != _KEEP}
