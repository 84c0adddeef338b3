"""What the Errors page compares: two models, or predictions made elsewhere, on the current corpus."""

from functools import partial

import streamlit as st

from delex.analysis.errors.error_tables import Casebook
from delex.analysis.errors.paired_predictions import PairedPredictions
from delex.analysis.errors.shortcut_errors import shortcut_errors
from delex.analysis.errors.slices import slice_features
from delex.analysis.evaluation.external_predictions import ExternalPredictions, read_predictions
from delex.analysis.evaluation.predictors import LocalPredictor, Predictor
from delex.corpora.io.sources import Source
from delex.language.bulk import Work
from delex.render.text import plain
from delex.ui.state import controls, links, visit
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.views.bias.source import CorpusCounts
from delex.ui.widgets import current_corpus, model_choice
from delex.workspace import PredictionsFile


def choose() -> list[Predictor]:
    """Two, which may be the same. A file of predictions takes the place of the model chosen."""
    slots = st.container(horizontal=True, width="content")
    with st.popover("Predictions from a file", icon=":material/upload:"):
        st.caption(
            "Columns `id` and `prediction`; optionally `probabilities` and `tokens`, as `delex predict` and `delex explain` print them."
        )
        files = [_predictions(place) for place in links.PLACES]
    with slots:
        models = model_choice.choose_two([file.name if file else None for file in files])
    return [file or LocalPredictor(models[index]) for file, index in zip(files, (0, -1), strict=True)]


def casebook(opened: OpenCorpus, models: list[Predictor]) -> Casebook:
    """`opened` has labelled rows. The models run over it once, however it is then sliced."""
    answers = [
        opened.evaluation(each.model) if each.model else each.evaluation(opened.corpus, Work())
        for each in models
    ]
    features = opened.result("slices", partial(slice_features, opened.corpus.pairs), shared=True)
    known = (each.model.training_counts for each in models if each.model)
    counts = next(filter(None, known), None) or CorpusCounts(opened).counts

    def build(_: Work) -> Casebook:
        paired = PairedPredictions.of(opened.corpus, answers, features)
        return Casebook(paired, models, shortcut_errors(paired, counts), Work(opened.store))

    return opened.result(("casebook", *models), build, shared=all(each.model for each in models))


def _predictions(place: str) -> ExternalPredictions | None:
    kept = visit.workspace().kept

    def take(source: Source) -> None:
        current_corpus.whole()  # the file belongs to this corpus, and is dropped with it
        kept.predictions[place] = PredictionsFile(source, read_predictions(source))

    def drop() -> None:
        kept.predictions.pop(place, None)

    controls.upload(f"As the {place} model", f"{place} predictions", take)
    if file := kept.predictions.get(place):
        label = f"Stop using {plain(file.source.name)}"
        st.button(label, key=controls.key(f"drop {place}"), on_click=drop)
    return file.answers if file else None
