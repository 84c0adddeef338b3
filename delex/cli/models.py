"""`delex predict` and `delex evaluate`: a model's answers to a file of pairs, and its scores."""

import json
from typing import Annotated

from typer import Option

from delex.terminal.options import (
    SEVERAL_MODELS_HELP,
    File,
    Json,
    ModelName,
    PredictionColumns,
    PredictionId,
    Processes,
    ReadFlags,
    reads_pairs,
    working,
)


@reads_pairs
def predict(reading: ReadFlags, file: File, model: ModelName, processes: Processes = None) -> None:
    """Print a model's label and probabilities for each pair, as JSON Lines."""
    from delex.api import probabilities_of
    from delex.corpora.io.writers import json_text
    from delex.nli.loading import load_model

    loaded, corpus = load_model(model), reading.load(file, keep_swaps=True)
    with working(processes) as work:
        probabilities, _ = probabilities_of(corpus, loaded, work)
    for id_, prediction in zip(corpus.ids, map(loaded.prediction, probabilities), strict=True):
        print(
            json_text({"id": id_, "prediction": prediction.label, "probabilities": prediction.probabilities})
        )


@reads_pairs
def evaluate(
    reading: ReadFlags,
    file: File,
    model: Annotated[list[str], Option(help=f"{SEVERAL_MODELS_HELP} Or a file of predictions.")],
    as_json: Json = False,
    prediction_column: PredictionColumns = None,
    prediction_id_column: PredictionId = None,
    processes: Processes = None,
) -> None:
    """Score models on labelled pairs, and on their hard subset, beside the constant baselines."""
    from delex.api import scoreboard_of
    from delex.display import conditions, scores
    from delex.nli.loading import load_models

    corpus = reading.load(file)
    models = load_models(model, corpus, prediction_column or (), prediction_id_column)
    with working(processes) as work:
        board = scoreboard_of(corpus, models, work)
    if as_json:
        print(json.dumps(scores.record(board), ensure_ascii=False))
    else:
        print(board.corpus.title, scores.table(board).to_string(index=False, na_rep=""), sep="\n", end="\n\n")
        print(scores.hard_sentence(board), *conditions.description(board.conditions), sep="\n")
