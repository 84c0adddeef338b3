"""What the Errors page compares: two models, or predictions made elsewhere, on the current corpus."""

from functools import partial
from typing import Any

import streamlit as st

from delex.corpora.io.columns import ColumnsError
from delex.corpora.io.prediction_reader import AnswerTable, read_answers
from delex.corpora.io.sources import Source
from delex.display.text import plain, shortened
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.loading import with_distinct_names
from delex.nli.predictions_file import outputs_of, predictions_model
from delex.studies.bias.tabs.source import CorpusCounts
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.paired_predictions import PairedPredictions
from delex.studies.errors.slices import slice_features
from delex.ui.state import controls, links, visit
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import current_corpus, heading, model_choice, output_meanings
from delex.workspace import UploadedPredictions

_AUTOMATIC, _BY_ORDER = "(find by name)", "(none: match by order)"


def choose() -> list[NLIModel]:
    """Choose the models or files of predictions to compare.

    Two, which may be the same. A file of predictions takes the place of the model chosen.
    """
    with heading.place("notes"):
        files = [_predictions(place) for place in links.PLACES]
    models = model_choice.choose_two([file.name if file else None for file in files], _uploaders)
    return with_distinct_names([file or models[index] for file, index in zip(files, (0, -1), strict=True)])


def both_or_one(models: list[NLIModel]) -> list[NLIModel]:
    """Draw the choice between comparing two models and analysing one. A model that was chosen twice is alone."""
    first, second = models
    if first.runs and first.identity.id == second.identity.id:
        return [first]
    choices = {"both": models, "first": [first], "second": [second]}
    titles = {"both": "Compare both"} | {
        place: plain(f"Errors of {shortened(choices[place][0].name, 45)}") for place in links.PLACES
    }
    chosen = controls.one_of(
        st.segmented_control,
        "Errors of",
        choices,
        "of",
        title=titles.__getitem__,
        label_visibility="collapsed",
    )
    return choices[chosen]


def casebook(opened: OpenCorpus, models: list[NLIModel]) -> Casebook:
    """Line up one or two models' answers to a corpus's labelled rows. They run over it once, however it is then sliced."""
    board, opened = opened.scoreboard(models), opened.labelled()
    answered = board.corpus  # a file of predictions may lack some rows
    features = opened.result(("slices", *answered.ids), partial(slice_features, answered.pairs), shared=True)
    trained_on = (model.training_counts for model in models)
    counts = next(filter(None, trained_on), None) or CorpusCounts(opened).counts

    def build(_: Work) -> Casebook:
        return Casebook(
            PairedPredictions(board.on_shared_labels, features), models, counts, Work(opened.store)
        )

    return opened.result(("casebook", board), build, shared=all(model.runs for model in models))


def _uploaders() -> None:
    with st.expander("Predictions from a file", icon=":material/upload:"):
        st.caption(
            "If your model runs elsewhere, upload a table with its prediction for each pair of the corpus. Give each "
            "row the pair's id, or keep the corpus's order. Probabilities are optional."
        )
        for place in links.PLACES:
            controls.upload(f"As the {place} model", f"{place} predictions", partial(_take, place))


def _take(place: str, source: Source) -> None:
    file = UploadedPredictions(source)
    _read(file)  # which refuses a bad file, and settles which corpus it belongs to
    visit.workspace().kept.predictions[place] = file


def _read(file: UploadedPredictions) -> AnswerTable | ColumnsError:
    opened = current_corpus.whole()

    def attempt() -> AnswerTable | ColumnsError:
        try:
            return read_answers(*file, opened.corpus.columns.id)
        except ColumnsError as error:
            return error.with_traceback(None)  # its frames hold all the rows

    return opened.private.get(file, attempt)


def _predictions(place: str) -> NLIModel | None:
    """Draw the choice of an uploaded file's columns, and return its model.

    That is None if there is no file, or a choice is still needed.
    """
    files = visit.workspace().kept.predictions
    if (file := files.get(place)) is None:
        return None

    def drop() -> None:
        files.pop(place, None)

    def choose_column(field: str, name: str) -> None:
        if place in files:
            chosen: dict[str, Any] = {field: {_AUTOMATIC: None, _BY_ORDER: ""}.get(name, name)}
            files[place] = files[place]._replace(**chosen)

    names, name = _read(UploadedPredictions(file.source)).names, plain(file.source.name)
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        for field, label, others in (
            ("prediction_column", f"Prediction column of {name}", [_AUTOMATIC]),
            ("id_column", "Its id column", [_AUTOMATIC, _BY_ORDER]),
        ):
            shown = {None: _AUTOMATIC, "": _BY_ORDER}.get(now := getattr(file, field), now)
            state = controls.bound(f"{place} {field}", shown, partial(choose_column, field))
            st.selectbox(label, [*others, *names], width=280, **state)
        st.button("Stop using it", key=controls.key(f"drop {place}"), on_click=drop)
    if isinstance(answers := _read(file), ColumnsError):
        st.warning(f"{name} is not in use yet. {plain(answers.cause)} Choose the column above.")
        return None
    opened = current_corpus.whole()
    whole = opened.corpus.whole or opened.corpus
    outputs = opened.private.get(("outputs", file, whole), partial(outputs_of, answers, whole))
    owner = f"{place} {file.source.revision} {answers.prediction_column}"
    with row:
        output_meanings.ask(owner, file.source.name, outputs, whole.labels)
    meanings = output_meanings.chosen(owner, outputs)
    return opened.private.get(
        (file, whole, meanings), partial(predictions_model, file.source, answers, whole, meanings)
    )
