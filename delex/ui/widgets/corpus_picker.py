"""The Data page's controls: where a corpus comes from, and how it is to be read."""

import secrets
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
from delex.ui.progress import progress_bar
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import LOCAL, OpenCorpus, open_public
from delex.ui.widgets import current_corpus
from delex.ui.widgets.current_corpus import FROM_LOCAL, FROM_PUBLIC, FROM_TEACHING, FROM_UPLOAD

_AUTOMATIC, _NONE, _KEEP = "(find by name)", "(none)", "(keep)"
_MOST_MAPPED = 12


def pick() -> OpenCorpus | None:
    """None while the user has yet to supply something."""
    local = current_corpus.started_with()
    kinds = [*([FROM_LOCAL] if local else []), FROM_TEACHING, FROM_PUBLIC, FROM_UPLOAD]
    kind = controls.one_of(st.segmented_control, "Corpus", kinds, current_corpus.SOURCE)
    if kind == FROM_TEACHING:
        st.caption(TEACHING_NOTE)
        return current_corpus.public(TEACHING)
    if kind == FROM_PUBLIC:
        return _public()
    if kind == FROM_LOCAL and local:
        return _own_file([source_of(local)], LOCAL) if Path(local).is_file() else open_public(local)
    return _upload()


def pick_split(opened: OpenCorpus) -> OpenCorpus:
    """The file's own splits if it has a column for them, or else seeded ones."""
    corpus = opened.corpus
    names = list(opened.result("splits", lambda _: own_splits(corpus), shared=True)) or [
        "train",
        "dev",
        "test",
    ]
    note = (
        "From the file's split column."
        if corpus.columns.split
        else "80/10/10 with seed 0. Pairs that share a claim or evidence stay together."
    )
    name = controls.one_of(
        st.selectbox, "Split", ["all rows", *names], f"private.split of {opened.origin}", help=note, width=160
    )
    if name == "all rows":
        return opened
    parts = opened.result("parts", lambda _: own_splits(corpus) or seeded_splits(corpus), shared=True)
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
    return current_corpus.public(name)


def download(name: str) -> None:
    if not find_split(name):
        if is_class():
            raise DelexError(f"Downloads are off in a classroom. For the teacher: {how_to_get(name)}")
        with progress_bar() as progress:
            get_split(name, progress)


def _public() -> OpenCorpus | None:
    name = controls.one_of(st.selectbox, "Name", NAMES, current_corpus.PUBLIC_NAME, "fever:dev", width=320)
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
    kept = visit.workspace().kept

    def take(sources: list[Source]) -> None:
        if sources:
            kept.uploads, kept.readings = sources, {"origin": f"upload-{secrets.token_hex(4)}"}

    controls.upload_several(
        "CSV, TSV, Excel, JSON, JSON Lines, Parquet or RTE XML, compressed or not. For FNC-1, both files.",
        "uploader",
        take,
    )
    st.caption(
        "An upload stays in the server's memory, for this browser alone, and is never written to disk. "
        f"Limits: {MAX_UNPACKED_BYTES // 10**6:,} MB unpacked and {MAX_ROWS:,} rows."
    )
    return _own_file(list(kept.uploads), kept.readings["origin"]) if kept.uploads else None


def _own_file(sources: list[Source], origin: str) -> OpenCorpus | None:
    """A new file has a new origin, and so starts with fresh controls."""
    source, bodies = stances_and_bodies(sources)
    options = ReadOptions(bodies=bodies, skip_bad_rows=True)
    found = _read("as found", origin, source, options)
    names = found.names if isinstance(found, ColumnsError) else found.corpus.column_names
    with st.expander("Columns and labels", expanded=_needs_help(found), icon=":material/tune:"):
        options = replace(options, columns=_columns(list(names), origin))
        opened = found if options.columns == Columns() else _read("as asked", origin, source, options)
        if isinstance(opened, ColumnsError):
            st.info(plain(opened.cause) + " Choose the columns above.")
            return None
        mapping = _label_map(opened)
    if not mapping:
        return opened
    return opened.result(
        ("mapped", *mapping.items()),
        lambda _: OpenCorpus(opened.corpus.relabelled(mapping), origin, opened.store),
    )


def _read(slot: str, origin: str, source: Source, options: ReadOptions) -> OpenCorpus | ColumnsError:
    """Kept for the browser, never in a cache that visitors share."""
    readings, slot = visit.workspace().kept.readings, f"{origin} {slot}"
    asked, found = readings.get(slot, (None, None))
    if asked != (source, options):
        try:
            with st.spinner("Reading the file…"):
                store = DiskStore() if source.content is None else MemoryStore()
                found = OpenCorpus(read_file(source, options), origin, store)
        except ColumnsError as error:
            found = error
        readings[slot] = (source, options), found
    assert isinstance(found, OpenCorpus | ColumnsError)
    return found


def _needs_help(found: OpenCorpus | ColumnsError) -> bool:
    return isinstance(found, ColumnsError) or not all(map(meaning_of, found.corpus.labels))


def _columns(names: list[str], origin: str) -> Columns:
    chosen = []
    for role, column in zip(("Claim", "Evidence", "Label", "Split"), st.columns(4), strict=True):
        options = [_AUTOMATIC, _NONE, *names] if role in ("Label", "Split") else [_AUTOMATIC, *names]
        name = controls.one_of(column.selectbox, f"{role} column", options, f"private.{role} of {origin}")
        chosen.append({_AUTOMATIC: None, _NONE: ""}.get(name, name))
    return Columns(*chosen)


def _label_map(opened: OpenCorpus) -> dict[str, str]:
    labels = opened.corpus.labels
    if not 0 < len(labels) <= _MOST_MAPPED:
        return {}
    st.caption("Labels need mapping only to score a model. Numbers are never guessed.")
    targets = [_KEEP, *(meaning.value for meaning in Meaning), "-"]
    chosen = {}
    with st.container(horizontal=True):
        for label in labels:
            name = f"private.label {label} of {opened.origin}"
            chosen[label] = controls.one_of(
                st.selectbox,
                f"“{plain(label)}” means",
                dict.fromkeys([*targets, *(controls.get(name) or ())]),
                name,
                title=lambda target: "unlabelled" if target == "-" else target,
                accept_new_options=True,
                width=190,
            )
    return {label: target for label, target in chosen.items() if target != _KEEP}
