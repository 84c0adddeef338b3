"""A file uploader whose file is taken once."""

from pathlib import Path

import streamlit as st

from delex.corpora.io.sources import Source


def new_file(label: str, key: str) -> Source | None:
    """The file, in the one run that follows its upload."""
    file = st.file_uploader(label, key=f"upload {key}")
    if file is None or st.session_state.get(f"taken {key}") == file.file_id:
        return None
    st.session_state[f"taken {key}"] = file.file_id
    return Source(Path(file.name), file.getvalue())
