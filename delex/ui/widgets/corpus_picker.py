"""Choose a corpus and its split, and download a public one."""

from pathlib import Path

import streamlit as st

from delex.corpora.catalogue import NAMES, TEACHING, TEACHING_NOTE, entry_of, split_of
from delex.corpora.corpus import corpus_title
from delex.corpora.downloads import get_split
from delex.corpora.io.formats import MAX_ROWS
from delex.corpora.io.sources import MAX_UNPACKED_BYTES
from delex.corpora.loading import find_split, how_to_get, source_of
from delex.corpora.splits import own_splits, seeded_splits
from delex.display.text import plain
from delex.errors import DelexError
from delex.ui.classroom import is_class
from delex.ui.progress import progress_bar
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import LOCAL, OpenCorpus, open_public
from delex.ui.widgets import current_corpus, file_options, heading
from delex.ui.widgets.current_corpus import FROM_LOCAL, FROM_PUBLIC, FROM_TEACHING, FROM_UPLOAD


def pick() -> OpenCorpus | None:
    """Draw the choice of corpus, and open it. None while the user has yet to supply something."""
    local = current_corpus.started_with()
    kinds = [*([FROM_LOCAL] if local else []), FROM_TEACHING, FROM_PUBLIC, FROM_UPLOAD]
    with heading.place("corpus"):
        kind = controls.one_of(
            st.segmented_control, "Corpus", kinds, current_corpus.SOURCE, label_visibility="collapsed"
        )
    if kind == FROM_TEACHING:
        st.caption(TEACHING_NOTE)
        return current_corpus.public(TEACHING)
    if kind == FROM_PUBLIC:
        return _public()
    if kind == FROM_LOCAL and local:
        return file_options.read([source_of(local)], LOCAL) if Path(local).is_file() else open_public(local)
    return _upload()


def pick_split(opened: OpenCorpus) -> OpenCorpus:
    """Choose a split: one of the file's own if it has a column for them, or else a seeded one."""
    corpus = opened.corpus
    names = list(opened.result("splits", lambda _: own_splits(corpus), shared=True)) or [
        "train",
        "dev",
        "test",
    ]
    note = (
        "A split is the part of a corpus that is for training, dev or test. These are the file's own."
        if corpus.columns.split
        else "We divide the pairs at random, and always in the same way: 80% for training, 10% for dev and 10% for test. "
        "Pairs that share a claim or evidence stay together."
    )
    name = controls.one_of(
        heading.place("corpus").selectbox,
        "Split",
        ["all rows", *names],
        f"private.split of {opened.origin}",
        title="Split: {}".format,
        label_visibility="collapsed",
        width=160,
    )
    if name == "all rows":
        return opened
    st.caption(note)
    parts = opened.result("parts", lambda _: own_splits(corpus) or seeded_splits(corpus), shared=True)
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
        return file_options.read(list(kept.uploads), kept.upload_origin)
    st.caption(
        "An upload stays in the server's memory, for this browser alone, and is never written to disk. "
        f"A file can have up to {MAX_ROWS:,} rows, and a compressed one may unpack to {MAX_UNPACKED_BYTES // 10**6:,} MB."
    )
    return None
