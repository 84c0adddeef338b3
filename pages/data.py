"""Choose or upload a corpus, see what was understood, browse it, and take it out masked."""

import pandas as pd
import streamlit as st

from delex.masking.corpus_masking import MaskedFile
from delex.masking.policy import ALL_PRESETS
from delex.render import charts
from delex.render.text import plain
from delex.ui import waiting
from delex.ui.state import controls, visit
from delex.ui.widgets import corpus_picker, current_corpus, downloads, pair_list, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import masking_title

_FORMATS = {
    "CSV": "csv",
    "TSV": "tsv",
    "Excel": "xlsx",
    "JSON Lines": "jsonl",
    "JSON": "json",
    "Parquet": "parquet",
}

st.title("Data", anchor=False)
st.write("Choose the corpus that the other pages work on, and download it masked.")
whole = corpus_picker.pick()
if whole is None:
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    chosen = corpus_picker.pick_split(whole)
    workspace = visit.workspace()
    had_predictions = bool(workspace.kept.predictions)
    workspace.set_corpus(chosen)
    if had_predictions and not workspace.kept.predictions:
        visit.current().notices.append(
            "The predictions that you uploaded were for the last corpus, and are dropped."
        )
        st.rerun()
    opened = current_corpus.sample_or_all(chosen, says_time=False)
corpus = opened.corpus

understood, download = st.columns(2, border=True)
with understood:
    st.subheader("What was read", anchor=False)
    roles = [f"{role.capitalize()}: **{plain(name)}**" for role, name in vars(corpus.columns).items() if name]
    st.markdown(" · ".join(roles))
    for note in corpus.notes:
        st.info(plain(note), icon=":material/info:")
    counts = {label or "unlabelled": count for label, count in chosen.corpus.label_counts.items()}
    draw(charts.label_bars(dict(list(counts.items())[:12]), "Rows"))
    st.caption(
        plain(
            chosen.corpus.title + (f". The first 12 of {len(counts):,} labels." if len(counts) > 12 else "")
        )
    )
    if corpus.skipped:
        st.warning(
            f"Rows that could not be read, and are left out: {len(corpus.skipped):,}.",
            icon=":material/warning:",
        )
        st.dataframe(pd.DataFrame(corpus.skipped), hide_index=True, alt="Skipped rows")

with download:
    st.subheader("Take it out masked", anchor=False)
    if opened.is_italian:
        st.caption("The masker knows only English, so it will miss much of this Italian text.")
    with st.container(horizontal=True):
        masking = controls.one_of(st.selectbox, "Masking", ALL_PRESETS, "masking", "oaner", masking_title)
        ending = _FORMATS[controls.one_of(st.selectbox, "Format", _FORMATS, "format")]
    keep_empty = False
    if corpus.incomplete and corpus.whole:
        st.caption(
            "To keep the rows with an empty text, so that the download lines up with your file, use all rows."
        )
    elif corpus.incomplete:
        keep_empty = controls.toggle(
            f"Keep the rows with an empty text ({len(corpus.incomplete):,}), unmasked",
            "keep empty",
            help="The download then lines up with your file. Names in those rows stay as they are.",
        )
    title = f"{corpus.name}, lined up" if keep_empty else corpus.title
    name = f"{tables.file_stem(title)}-{masking}.{ending}"
    label = waiting.with_time(f"Mask these {len(corpus):,} rows", opened.reading_time())
    if opened.has(name) or st.button(label, type="primary"):
        masked = opened.result(
            name,
            lambda work: MaskedFile(corpus, ALL_PRESETS[masking], work, name, opened.is_private, keep_empty),
            shared=True,
        )
        downloads.button("Download", masked.read, name, "masked", type="primary", icon=":material/download:")
        st.caption(plain(name))

st.subheader("Rows", anchor=False)
search = controls.text(
    "Containing", "containing", placeholder="Any text", icon=":material/search:", width=320
)
pair_list.browse(opened, corpus.containing(search).tolist(), f"rows {search}")
