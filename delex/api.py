"""The public functions that belong to no study. Each does what its command does, and gives tables as DataFrames.

The functions named `…_of`, here and in a study's `api.py`, are not exported. Each computes a result and logs its
cautions, for the public function that turns the result into a DataFrame and for the command that prints it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from delex.arguments import (
    Model,
    ModelOrPredictions,
    Pairs,
    all_rows,
    corpus_from,
    in_this_process,
    indexed_like,
    model_from,
    model_list,
    models_from,
    text_list,
)
from delex.corpora.corpus import Corpus
from delex.corpora.io.columns import AND, Columns
from delex.corpora.io.copies import left_out_sentence
from delex.corpora.io.frames import index_of
from delex.corpora.io.pair_reader import ReadOptions, lined_up
from delex.corpora.labels import label_map_of, own_label
from delex.display import conditions, scores
from delex.display.notebook import RichMaskedPair
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.masking import masker
from delex.masking.corpus_masking import left_out_columns, masked_rows
from delex.masking.policy import policy_named
from delex.nli.interface import NLIModel, Probabilities
from delex.progress import warn
from delex.scoring.conditions import Conditions
from delex.scoring.evaluation import Scoreboard, score_models
from delex.studies.errors.pins import saved_at


def mask(claim: str, evidence: str, masking: str = "oaner") -> RichMaskedPair:
    """Replace the names and values in a claim and its evidence with tags, such as `person-c1`.

    Args:
        claim: the statement to be checked (NLI's hypothesis).
        evidence: the text that it is checked against (the premise).
        masking: "oaner" masks names and values, "oaner-ss" also nouns and verbs, and "lex" nothing. "pseudonyms"
            puts invented names in place of real ones. The path of a policy file gives a masking of your own.

    Returns:
        The masked pair. Its `claim` and `evidence` each have the masked `text`, the `original`, and the `spans` that
        were replaced. It draws itself in a notebook.
    """
    pair = masker.mask(claim, evidence, masking)
    return RichMaskedPair(pair.claim, pair.evidence)


def read_corpus(
    source: str | Path | pd.DataFrame,
    *,
    claim_column: str | None = None,
    evidence_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    id_column: str | None = None,
    group_column: str | None = None,
    label_map: Mapping[object, str] | None = None,
    rows: int | None = None,
    skip_bad_rows: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Corpus:
    """Read a corpus of pairs from a file, from the catalogue of public corpora, or from a DataFrame.

    A column with a usual name, such as "premise", is found without being named.

    Args:
        source: a file's path, a name from `delex data list` such as "fever:dev", or a DataFrame.
        claim_column: the column of claims (hypotheses).
        evidence_column: the column of evidence (premises), or a list of the columns or nested fields that make it up.
        label_column: the column of gold labels.
        id_column: the column that identifies each row.
        group_column: a column whose value is shared by pairs that belong together, and so are not independent.
        label_map: new names for the source's labels, as in {0: "entailment"}.
        rows: the size of a seeded random sample to take. By default every row is read.
        skip_bad_rows: whether to leave out, with a warning, the rows that cannot be read. Otherwise they are an error.
        encoding: the encoding of a text file. By default it is detected.
        sheet: the sheet of a workbook. By default it is the one that holds pairs.

    Returns:
        The corpus, with its `pairs` and their `ids`. Every function here that takes a corpus accepts it.
    """
    if rows is not None and rows < 1:
        raise DelexError("Give `rows` as 1 or more, or leave it out for all.")
    evidence = None if evidence_column is None else AND.join(text_list(evidence_column))
    columns = Columns(claim_column, evidence, label_column, None, id_column, group_column)
    mapping = label_map_of((old, own_label(new) or "") for old, new in (label_map or {}).items())
    return all_rows(source, ReadOptions(columns, mapping, None, skip_bad_rows, encoding, sheet, rows))


def mask_corpus(
    corpus: Pairs, masking: str = "oaner", *, keep_empty: bool = False, keep_columns: str | Sequence[str] = ()
) -> pd.DataFrame:
    """Mask every pair of a corpus.

    Args:
        corpus: a file's path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        masking: the name of a masking or the path of a policy file, as for `mask`.
        keep_empty: whether to keep the rows with an empty text, unmasked, so that the result has every row of the input.
        keep_columns: the columns to keep, unmasked, though they hold the text again, as a parse of it does.

    Returns:
        The corpus's rows in order and with their index, with the masked texts as `claim` and `evidence`, and its other
        columns. Those that hold the text again are left out, and named in a warning.
    """
    policy, read = policy_named(masking), all_rows(corpus, ReadOptions(keep_empty=keep_empty))
    rows = lined_up(read) if keep_empty else read.rows
    index = index_of(read, rows)
    left_out = left_out_columns(rows, read.columns, policy, text_list(keep_columns))
    levels = [str(name) for name in index.names if name is not None]
    if shown := [name for name in levels if name in (*read.columns.text_paths(levels), *left_out)]:
        raise DelexError(
            f"The index {shown[0]} holds the text, and would stay unmasked. Call reset_index() first."
        )
    if left_out:
        warn([left_out_sentence(left_out)])
    with in_this_process() as work:
        frame = pd.DataFrame(masked_rows(rows, read.columns, policy, work, left_out), index=index)
    return frame.drop(columns=frame.columns.intersection(levels))


def evaluate(corpus: Pairs, models: ModelOrPredictions | Sequence[ModelOrPredictions]) -> pd.DataFrame:
    """Score models on a labelled corpus, beside the baselines that always give one answer.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list. Each is a model's name, a loaded model, or a file or DataFrame of predictions.

    Returns:
        A row of scores, from 0 to 1, for each model and each baseline. `hard_accuracy` is on the rows that a
        classifier gets wrong from the claim alone. `gain` is a later model's score minus the first's, in the first
        measure, and `low` to `high` is its 95% interval. `accuracy_as_answered` counts "not enough info" as wrong where
        `accuracy` sets it aside, and `cut` is the number of pairs that a model read only in part. The table's
        `attrs["conditions"]` holds what it was computed from.
    """
    read = corpus_from(corpus)
    with in_this_process() as work:
        board = scoreboard_of(read, models_from(models, read), work)
    record, rows = scores.record(board), []
    for evaluation, listed in zip(board.evaluations, record["models"], strict=True):
        row = {"model": evaluation.model, **evaluation.scores}
        if hard := listed["hard"]:
            row["hard_accuracy"] = hard["accuracy"]
        if gain := listed["gain"]:
            row |= {"gain": gain["value"], "low": gain["low"], "high": gain["high"]}
        rows.append(row | {name: listed[name] for name in ("accuracy_as_answered", "cut")})
    baselines = board.evaluations[0].baselines
    rows += [{"model": f"always {label}", **scored} for label, scored in baselines.items()]
    frame = pd.DataFrame(rows)
    frame.attrs["conditions"] = record["conditions"]
    return frame


def scoreboard_of(corpus: Corpus, models: Sequence[NLIModel], work: Work) -> Scoreboard:
    """Score models, for `evaluate` and `delex evaluate`."""
    board = score_models(models, corpus, work)
    warn(scores.cautions(board))
    return board


def predict(corpus: Pairs, model: Model) -> pd.DataFrame:
    """Get a model's verdict on each pair of a corpus.

    Args:
        corpus: a file's path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        model: a model's name or folder, or a loaded model.

    Returns:
        A row for each pair, with its index, its `id`, `claim`, `evidence` and gold `label`, the `prediction`, and a probability
        for each label, as in `p_supports`. `read_claim` and `read_evidence` are the text that the model read, masked
        and cut to its length. `evaluate` takes this table as a model.
    """
    loaded, read = model_from(model), all_rows(corpus, ReadOptions())
    with in_this_process() as work:
        probabilities, measured = probabilities_of(read, loaded, work)
        texts = loaded.texts_read(read.pairs, work)
    shares = pd.DataFrame(loaded.by_label(probabilities).clip(0, 1), columns=list(loaded.labels), dtype=float)
    given = [
        (id_, pair.claim, pair.evidence, pair.label) for id_, pair in zip(read.ids, read.pairs, strict=True)
    ]
    frame = pd.DataFrame(given, columns=["id", "claim", "evidence", "label"])
    frame = frame.assign(prediction=shares.idxmax(axis="columns")).join(shares.add_prefix("p_"))
    frame = frame.join(pd.DataFrame(texts, columns=["read_claim", "read_evidence"]))
    frame.attrs["conditions"] = conditions.record(measured)
    return indexed_like(frame, read)


def probabilities_of(corpus: Corpus, model: NLIModel, work: Work) -> tuple[Probabilities, Conditions]:
    """Run a model on every pair, for `predict` and `delex predict`."""
    answers = model.answer(corpus.pairs, work)
    measured = Conditions.of(corpus, model, answers.is_cut, model.names_no_label(answers.probabilities))
    warn(conditions.cautions(measured))
    return answers.probabilities, measured


def write_report(
    corpus: Pairs,
    models: ModelOrPredictions | Sequence[ModelOrPredictions],
    folder: str | Path,
    *,
    train: Pairs | None = None,
    terms: str | Sequence[str] = (),
    pins: str | Path | None = None,
) -> list[str]:
    """Audit one or two models on a corpus, and write the report into a folder.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or two. Each is a model's name, a loaded model, or a file or DataFrame of predictions.
        folder: where to write the report. An earlier report there is replaced.
        train: the corpus that the models learnt from.
        terms: the terms to probe, in place of those that lean most strongly.
        pins: a file of pinned and coded cases that was saved in the app.

    Returns:
        The report's findings, in sentences.
    """
    from delex.report import folder as files  # Altair is slow to import
    from delex.report.audit import audit, with_pins

    out = Path(folder).expanduser()
    files.check_target(out, [corpus, train, pins, *model_list(models)])
    saved = saved_at(pins)
    read, trained = corpus_from(corpus), None if train is None else corpus_from(train)
    with in_this_process() as work:
        report = with_pins(audit(read, models_from(models, read), work, trained, text_list(terms)), saved)
        files.write(report, out, work.progress, already_said=read.notes)
    return report.findings
