"""`delex predict` and `delex evaluate`"""

import json
import logging
from typing import Annotated

from typer import Option

from delex.cli.options import (
    SEVERAL_MODELS_HELP,
    File,
    Json,
    ModelName,
    PredictionColumns,
    PredictionId,
    Processes,
    ReadFlags,
    predictors,
    reads_pairs,
    working,
)

logger = logging.getLogger(__name__)


@reads_pairs
def predict(reading: ReadFlags, file: File, model: ModelName, processes: Processes = None) -> None:
    """Print a model's label and probabilities for each pair, as JSON Lines."""
    from delex.corpora.io.writers import json_text
    from delex.nli.loading import load_model

    loaded, corpus = load_model(model), reading.load(file)
    with working(processes) as work:
        outputs = loaded.probabilities(corpus.pairs, work)
    for id_, prediction in zip(corpus.ids, map(loaded.prediction, outputs), strict=True):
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
    from delex.analysis.evaluation import scoreboard

    corpus = reading.load(file)
    models = predictors(model, prediction_column, prediction_id_column, corpus)
    with working(processes) as work:
        evaluations = scoreboard.on_common_rows([each.evaluation(corpus, work) for each in models])
    for note in scoreboard.notes(evaluations, corpus):
        logger.warning(note)
    if as_json:
        print(json.dumps(scoreboard.record(evaluations), ensure_ascii=False))
    else:
        print(evaluations[0].corpus.title)
        print(scoreboard.table(evaluations).to_string(index=False, na_rep=""))
        print(scoreboard.hard_sentence(evaluations))
