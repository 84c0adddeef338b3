"""The Data page's controls: where a corpus comes from, and how it is to be read."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from delex.corpora.catalogue import NAMES, TEACHING, TEACHING_NOTE, entry_of, split_of
from delex.corpora.downloads import get_split
from delex.corpora.io.columns import Columns, ColumnsError
from delex.corpora.io.formats import MAX_ROWS
from delex.corpora.io.pair_reader import ReadOptions, read_file, stances_and_bodies
from delex.corpora.io.sources import MAX_UNPACKED_BYTES, Source
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.loading import find_split, how_to_get, source_of
from delex.corpora.splits import own_splits, seeded_splits
from delex.errors import DelexError
from delex.language.annotation_cache import DiskStore, MemoryStore
from delex.render.text import plain
from delex.ui.classroom import is_class
from delex.ui.widgets.current_corpus import OpenCorpus, choose, progress_bar, shared, started_with

_TEACHING, _PUBLIC, _UPLOAD, _LOCAL = "Teaching corpus", "Public corpus", "Your file", "Local file"
_AUTOMATIC, _NONE, _KEEP = "(find by name)", "(none)", "(keep)"
_MOST_MAPPED = 12


def pick() -> OpenCorpus | None:
    """None while the user has yet to supply something."""
    local = started_with()
    kinds = [_LOCAL, _TEACHING, _PUBLIC, _UPLOAD] if local else [_TEACHING, _PUBLIC, _UPLOAD]
    kind = st.segmented_control(
        "Corpus", kinds, default=kinds[0], required=True, key="source", persist_state="session"
    )
    if kind == _TEACHING:
        st.caption(TEACHING_NOTE)
        return shared(TEACHING)
    if kind == _PUBLIC:
        return _public()
    if kind == _LOCAL and local:
        return _own_file([source_of(local)], "local") if Path(local).is_file() else shared(local)
    return _upload()


def pick_split(opened: OpenCorpus) -> OpenCorpus:
    """The file's own splits if it has a column for them, or else seeded ones."""
    corpus = opened.corpus
    names = list(opened.result("splits", lambda _: own_splits(corpus))) or ["train", "dev", "test"]
    note = (
        "From the file's split column."
        if corpus.columns.split
        else "80/10/10 with seed 0. Pairs that share a claim or evidence stay together."
    )
    name = st.selectbox(
        "Split",
        ["all rows", *names],
        key=f"split of {corpus.name}",
        persist_state="session",
        help=note,
        width=160,
    )
    if name == "all rows":
        return opened
    parts = opened.result("parts", lambda _: own_splits(corpus) or seeded_splits(corpus))
    if name not in parts:
        raise DelexError(f"{corpus.name} has too few different pairs for a {name} split. Choose all rows.")
    return opened.narrowed(parts[name])


def fetched(name: str) -> OpenCorpus | None:
    """A public corpus, or else None, with an offer to download it."""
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
    return shared(name)


def download(name: str) -> None:
    if not find_split(name):
        if is_class():
            raise DelexError(f"Downloads are off in a classroom. For the teacher: {how_to_get(name)}")
        with progress_bar() as progress:
            get_split(name, progress)


def choose_public(name: str) -> None:
    """From another page, as if it had been picked on the Data page."""
    st.session_state.update(source=_PUBLIC, public=name)
    choose(shared(name))


def _public() -> OpenCorpus | None:
    name = st.selectbox(
        "Name", NAMES, NAMES.index("fever:dev"), key="public", persist_state="session", width=320
    )
    entry = entry_of(name)
    facts = (
        entry.title,
        entry.citation,
        f"Licence: {entry.licence}",
        f"{split_of(name).rows:,} rows as published",
    )
    st.caption(plain(". ".join(facts) + "."))
    return fetched(name)


def _upload() -> OpenCorpus | None:
    def keep() -> None:  # the uploader forgets its files at a change of page
        st.session_state["uploaded"] = [
            Source(Path(f.name), f.getvalue()) for f in st.session_state["uploader"]
        ]

    st.file_uploader(
        "CSV, TSV, Excel, JSON, JSON Lines, Parquet or RTE XML, compressed or not. For FNC-1, both files.",
        accept_multiple_files=True,
        key="uploader",
        on_change=keep,
    )
    st.caption(
        "An upload stays in memory for your visit alone, and is never written to disk. "
        f"Limits: {MAX_UNPACKED_BYTES // 10**6:,} MB unpacked and {MAX_ROWS:,} rows."
    )
    sources = st.session_state.get("uploaded")
    return _own_file(sources, "upload") if sources else None


def _own_file(sources: list[Source], slot: str) -> OpenCorpus | None:
    source, bodies = stances_and_bodies(sources)
    key = f"{slot} {hash((source, bodies))}"  # a new file starts with fresh controls
    options = ReadOptions(bodies=bodies, skip_bad_rows=True)
    found = _read(f"{slot} as found", source, options)
    names = found.names if isinstance(found, ColumnsError) else found.corpus.column_names
    with st.expander("Columns and labels", expanded=_needs_help(found), icon=":material/tune:"):
        options = replace(options, columns=_columns(list(names), key))
        opened = found if options.columns == Columns() else _read(slot, source, options)
        if isinstance(opened, ColumnsError):
            st.info(plain(opened.cause) + " Choose the columns above.")
            return None
        mapping = _label_map(opened, key)
    if not mapping:
        return opened
    return opened.result(
        ("mapped", *mapping.items()), lambda _: OpenCorpus(opened.corpus.relabelled(mapping), opened.store)
    )


def _read(slot: str, source: Source, options: ReadOptions) -> OpenCorpus | ColumnsError:
    """Kept in the session, never in a cache that visitors share."""
    asked, found = st.session_state.get(f"read {slot}", (None, None))
    if asked != (source, options):
        try:
            with st.spinner("Reading the file…"):
                found = OpenCorpus(
                    read_file(source, options), DiskStore() if source.content is None else MemoryStore()
                )
        except ColumnsError as error:
            found = error
        st.session_state[f"read {slot}"] = (source, options), found
    assert isinstance(found, OpenCorpus | ColumnsError)
    return found


def _needs_help(found: OpenCorpus | ColumnsError) -> bool:
    return isinstance(found, ColumnsError) or not all(map(meaning_of, found.corpus.labels))


def _columns(names: list[str], key: str) -> Columns:
    chosen = []
    for role, column in zip(("Claim", "Evidence", "Label", "Split"), st.columns(4), strict=True):
        options = [_AUTOMATIC, _NONE, *names] if role in ("Label", "Split") else [_AUTOMATIC, *names]
        name = column.selectbox(f"{role} column", options, key=f"{role} {key}", persist_state="session")
        chosen.append({_AUTOMATIC: None, _NONE: ""}.get(name, name))
    return Columns(*chosen)


def _label_map(opened: OpenCorpus, key: str) -> dict[str, str]:
    labels = opened.corpus.labels
    if not 0 < len(labels) <= _MOST_MAPPED:
        return {}
    st.caption("Labels need mapping only to score a model. Numbers are never guessed.")
    targets = [_KEEP, *(meaning.value for meaning in Meaning), "-"]
    with st.container(horizontal=True):
        chosen = {
            label: st.selectbox(
                f"“{plain(label)}” means",
                targets,
                format_func=lambda target: "unlabelled" if target == "-" else target,
                key=f"label {label} {key}",
                persist_state="session",
                accept_new_options=True,
                width=190,
            )
            for label in labels
        }
    return {label: target for label, target in chosen.items() if target != _KEEP}
