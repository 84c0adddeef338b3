"""What the Errors page compares: two models, or predictions made elsewhere, on the current corpus."""

from functools import partial

import streamlit as st

from delex.analysis.error_tables import Casebook
from delex.analysis.following import following
from delex.analysis.outside import Outside, read_predictions
from delex.analysis.study import Study
from delex.analysis.traits import traits_of
from delex.errors import DelexError
from delex.experiments.bias_counts import training_counts
from delex.language.bulk import Work
from delex.nli.judge import Judge
from delex.ui import model_choice, uploads
from delex.ui.counted import Live
from delex.ui.current_corpus import Opened
from delex.ui.text import plain

_PLACES = ("first", "second")


def choose() -> list[Judge | Outside]:
    """Two, which may be the same. A file of predictions takes the place of the model chosen."""
    slots = st.container(horizontal=True, width="content")
    with st.popover("Predictions from a file", icon=":material/upload:"):
        st.caption(
            "Columns `id` and `prediction`; optionally `probabilities` and `tokens`, as `delex predict` and `delex explain` print them."
        )
        files = [_predictions(place) for place in _PLACES]
    with slots:
        models = model_choice.choose_two([file.name if file else None for file in files])
    return [file or model for file, model in zip(files, (models[0], models[-1]), strict=True)]


def casebook(opened: Opened, models: list[Judge | Outside]) -> Casebook:
    """`opened` has labelled rows. The models run over it once, however it is then sliced."""
    answers = [model if isinstance(model, Outside) else opened.evaluation(model) for model in models]
    traits = opened.result("traits", partial(traits_of, opened.corpus.pairs))
    known = (training_counts(model) for model in models if not isinstance(model, Outside))
    counts = next(filter(None, known), None) or Live(opened).counts

    def build(_: Work) -> Casebook:
        study = Study.of(opened.corpus, answers, traits)
        return Casebook(study, models, following(study, counts), Work(opened.store))

    return opened.result(("casebook", *models), build)


def _predictions(place: str) -> Outside | None:
    key = f"{place} predictions"
    if source := uploads.new_file(f"As the {place} model", key):
        try:
            st.session_state[key] = read_predictions(source)
        except DelexError as error:
            st.error(plain(str(error)))
    file: Outside | None = st.session_state.get(key)
    if file:
        st.button(
            f"Stop using {plain(file.name)}", key=f"drop {key}", on_click=st.session_state.pop, args=(key,)
        )
    return file
