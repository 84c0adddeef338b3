"""`delex predict` and `delex evaluate`"""

import json
import logging

from delex.cli.options import (
    File,
    Json,
    ModelName,
    ModelNames,
    Processes,
    ReadFlags,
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
    model: ModelNames,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Score models on labelled pairs, beside the constant baselines."""
    from delex.analysis.evaluation import scoreboard, scoring
    from delex.nli.loading import load_model

    models, corpus = list(map(load_model, model)), reading.load(file)
    with working(processes) as work:
        evaluations = [scoring.evaluate(each, corpus, work) for each in models]
    for note in scoreboard.notes(evaluations, corpus):
        logger.warning(note)
    if as_json:
        print(json.dumps(scoreboard.record(evaluations), ensure_ascii=False))
    else:
        print(evaluations[0].corpus.title)
        print(scoreboard.table(evaluations).to_string(index=False, na_rep=""))
