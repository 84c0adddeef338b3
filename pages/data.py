"""Choose or upload a corpus, see what was understood, browse it, and take it out masked."""

import pandas as pd
import streamlit as st

from delex.display import corpus_text, markup
from delex.display.colours import label_colour
from delex.display.text import counted, plain
from delex.masking.corpus_masking import MaskedFile, left_out_columns
from delex.masking.policy import ALL_PRESETS
from delex.ui import waiting
from delex.ui.state import controls, visit
from delex.ui.widgets import corpus_picker, current_corpus, downloads, heading, pair_list, tables
from delex.vocabulary import masking_title

_MOST_BARS = 12
_FORMATS = {
    "CSV": "csv",
    "TSV": "tsv",
    "Excel": "xlsx",
    "JSON Lines": "jsonl",
    "JSON": "json",
    "Parquet": "parquet",
}

heading.show(
    "Data: which pairs shall we study?",
    "Choose the corpus that the other pages work on. You can also read its pairs here, and download them masked.",
    *("corpus", "pair", "label", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym"),
)
whole = corpus_picker.pick()
if whole is None:
    st.stop()

chosen, workspace = corpus_picker.pick_split(whole), visit.workspace()
had_predictions = bool(workspace.kept.predictions)
workspace.set_corpus(chosen)
if had_predictions and not workspace.kept.predictions:
    visit.current().notices.append(current_corpus.PREDICTIONS_DROPPED)
    st.rerun()

heading.answer(corpus_text.summary(chosen.corpus))
understood, download = st.columns(2, border=True)
with understood, heading.result():
    counts = {label or "unlabelled": count for label, count in chosen.corpus.label_counts.items()}
    total, shown = sum(counts.values()), list(counts.items())[:_MOST_BARS]
    st.html(markup.bars((label, counted(n, "pair"), n / total, label_colour(label)) for label, n in shown))
    if len(counts) > _MOST_BARS:
        st.caption(f"The chart has the first {_MOST_BARS} of the {len(counts):,} labels.")
    st.markdown(plain(corpus_text.columns_sentence(chosen.corpus.columns)))
    for note in chosen.corpus.notes:
        st.info(plain(note), icon=":material/info:")
    if skipped := chosen.corpus.skipped:
        st.warning(
            f"We left out {counted(len(skipped), 'row')} that we could not read.",
            icon=":material/warning:",
        )
        st.dataframe(
            pd.DataFrame(skipped).set_axis(["where", "why"], axis="columns"),
            hide_index=True,
            alt="Skipped rows",
        )

with download:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Download it masked", anchor=False, width="content")
        opened = current_corpus.sample_or_all(chosen, says_time=False)
    corpus = opened.corpus
    if opened.is_italian:
        st.caption("Masking works only for English, so it will miss much of this Italian text.")
    with st.container(horizontal=True):
        masking = controls.one_of(
            st.selectbox,
            "Masking",
            ALL_PRESETS,
            "masking",
            "oaner",
            masking_title,
            help=heading.meaning("OA-NER", "OA-NER+SS", "pseudonym"),
        )
        ending = _FORMATS[controls.one_of(st.selectbox, "Format", _FORMATS, "format")]
    # A treated file goes out with its swaps, which the other pages leave out.
    given = (
        corpus.whole if corpus.is_treated and corpus.whole and corpus.whole.name == corpus.name else corpus
    )
    policy, keep_empty = ALL_PRESETS[masking], False
    if given.incomplete and given.whole:
        st.caption("To have the download line up with your file, use all rows.")
    elif given.incomplete:
        keep_empty = controls.toggle(
            f"Line it up with my file: keep the rows that we left out ({len(given.incomplete):,})",
            "keep empty",
            help="A row with one empty text keeps the other, unmasked. A row that we could not read keeps its place, "
            "with no claim and no evidence.",
        )
    left_out = opened.result(
        ("copies", policy.masks_nothing),
        lambda _: left_out_columns([*given.rows, *given.incomplete], given.columns, policy),
        shared=True,
    )
    if left_out:
        names = plain(", ".join(left_out))
        if controls.toggle("Keep the columns that hold the original text, unmasked", "corpus.keep copies"):
            left_out = []
        st.caption(f"The download {'leaves out' if left_out else 'shows the real names in'} {names}.")
    title = f"{corpus.name}, lined up" if keep_empty else given.title
    name = f"{tables.file_stem(title)}-{masking}.{ending}"
    label = "Mask this pair" if len(given) == 1 else f"Mask these {len(given):,} pairs"
    place = st.empty()  # held in every run, so that the download below it is not drawn anew
    if opened.has(key := (name, *left_out)) or place.button(
        waiting.with_time(label, opened.reading_time()), type="primary"
    ):
        masked = opened.result(
            key,
            lambda work: MaskedFile(given, policy, work, name, opened.is_private, keep_empty, left_out),
            shared=True,
        )
        downloads.button("Download", masked.read, name, "masked", type="primary", icon=":material/download:")
        st.caption(plain(f"The file is called {name}"))

search = controls.text(
    "Show only pairs that contain", "containing", placeholder="Any text", icon=":material/search:", width=320
)
pair_list.browse(opened, corpus.containing(search).tolist(), f"rows {search}")
