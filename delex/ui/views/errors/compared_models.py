"""What the Errors page compares: two models, or predictions made elsewhere, on the current corpus."""

from functools import partial

import streamlit as st

from delex.analysis.errors.error_tables import Casebook
from delex.analysis.errors.paired_predictions import PairedPredictions
from delex.analysis.errors.shortcut_errors import shortcut_errors
from delex.analysis.errors.slices import slice_features
from delex.analysis.evaluation.external_predictions import ExternalPredictions, read_predictions
from delex.analysis.evaluation.predictors import LocalPredictor, Predictor
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.render.text import plain
from delex.ui.views.bias.source import Live
from delex.ui.widgets import model_choice, uploads
from delex.ui.widgets.current_corpus import OpenCorpus

_PLACES = ("first", "second")


def choose() -> list[Predictor]:
    """Two, which may be the same. A file of predictions takes the place of the model chosen."""
    slots = st.container(horizontal=True, width="content")
    with st.popover("Predictions from a file", icon=":material/upload:"):
        st.caption(
            "Columns `id` and `prediction`; optionally `probabilities` and `tokens`, as `delex predict` and `delex explain` print them."
        )
        files = [_predictions(place) for place in _PLACES]
    with slots:
        models = model_choice.choose_two([file.name if file else None for file in files])
    return [file or LocalPredictor(model) for file, model in zip(files, (models[0], models[-1]), strict=True)]


def casebook(opened: OpenCorpus, models: list[Predictor]) -> Casebook:
    """`opened` has labelled rows. The models run over it once, however it is then sliced."""
    answers = [
        opened.evaluation(each.model) if each.model else each.evaluation(opened.corpus, Work())
        for each in models
    ]
    features = opened.result("traits", partial(slice_features, opened.corpus.pairs))
    known = (each.model.training_counts for each in models if each.model)
    counts = next(filter(None, known), None) or Live(opened).counts

    def build(_: Work) -> Casebook:
        paired = PairedPredictions.of(opened.corpus, answers, features)
        return Casebook(paired, models, shortcut_errors(paired, counts), Work(opened.store))

    return opened.result(("casebook", *models), build)


def _predictions(place: str) -> ExternalPredictions | None:
    key = f"{place} predictions"
    if source := uploads.new_file(f"As the {place} model", key):
        try:
            st.session_state[key] = read_predictions(source)
        except DelexError as error:
            st.error(plain(str(error)))
    file: ExternalPredictions | None = st.session_state.get(key)
    if file:
        st.button(
            f"Stop using {plain(file.name)}", key=f"drop {key}", on_click=st.session_state.pop, args=(key,)
        )
    return file
