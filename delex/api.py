"""The functions of the public API. Each does what the command of its name does, and gives tables as DataFrames.

A corpus is a file's path, a name from `delex data list`, a DataFrame, or what `read_corpus` returned. A model is
whatever `load_model` takes or returns. Where only its answers are needed, it may be a file or a DataFrame of them.

A result whose rows stand for the corpus's has their index: that of its DataFrame, or their places in its file from 0.

The functions named `…_of` are not exported. Each runs a study and logs its cautions, for the public function that turns
the result into a DataFrame and for the command that prints it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeAlias

import pandas as pd

from delex.analysis.attribution import importance
from delex.analysis.bias.leaning_terms import TermKind, counted_rows, leaning_terms
from delex.analysis.conditions import Conditions
from delex.analysis.errors.cause_finder import CauseFinder, find_causes
from delex.analysis.errors.pins import SavedCases, read_saved
from delex.analysis.evaluation.ablation import Ablation, ablated_corpus
from delex.analysis.evaluation.scoring import Scoreboard, score_models
from delex.analysis.evaluation.swap_test import SwapTest, swapped_corpus
from delex.analysis.probing.findings import Probe, run_probe
from delex.analysis.probing.plan import MOST_PAIRS, plan_probe
from delex.corpora.corpus import Corpus
from delex.corpora.io.columns import Columns
from delex.corpora.io.copies import left_out_sentence
from delex.corpora.io.frames import frame_source, index_of
from delex.corpora.io.pair_reader import ReadOptions, lined_up, read_file, real_rows
from delex.corpora.io.records import report_skipped
from delex.corpora.io.sources import Source
from delex.corpora.labels import label_map_of, own_label
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.errors import DelexError, require_text
from delex.language.annotation import annotate
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work
from delex.masking import masker
from delex.masking.corpus_masking import left_out_columns, masked_rows
from delex.masking.policy import policy_named
from delex.nli.interface import Method, NLIModel, Probabilities
from delex.nli.loading import load_model, load_models
from delex.nli.persistence import missing_counts
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.progress import drawn, warn
from delex.render import ablation_text, bias_tables, conditions, probe_text, scores, swap_text
from delex.render.notebook import Explanation, RichMaskedPair
from delex.statistics import FEWEST_GROUPS
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.extraction import SIDES, Side

Pairs: TypeAlias = str | Path | pd.DataFrame | Corpus
Model = str | Path | NLIModel
ModelOrPredictions: TypeAlias = Model | pd.DataFrame
# Given the edited pairs of a test, it returns the models that answered them elsewhere, as files of predictions.
ExternalModels = Callable[[Sequence[Pair]], Sequence[NLIModel]]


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
    evidence_column: str | None = None,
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
        evidence_column: the column of evidence (premises).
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
    columns = Columns(claim_column, evidence_column, label_column, None, id_column, group_column)
    mapping = label_map_of((old, own_label(new) or "") for old, new in (label_map or {}).items())
    return _read(source, ReadOptions(columns, mapping, None, skip_bad_rows, encoding, sheet, rows))


def _read(source: Pairs, options: ReadOptions) -> Corpus:
    """Read every row of a corpus, a treated file's swaps among them, unless it has been read already."""
    if isinstance(source, Corpus):
        return source
    if not isinstance(source, str | Path | pd.DataFrame):
        raise DelexError(f"The corpus is a {type(source).__name__}. Give a path, a name or a DataFrame.")
    options = replace(options, keep_swaps=True)
    if isinstance(source, pd.DataFrame):
        corpus = read_file(frame_source(source, "DataFrame"), options, index=source.index)
    else:
        corpus = load_corpus(source, options)
    report_skipped(corpus.skipped)
    warn(corpus.notes)
    return corpus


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
    policy, read = policy_named(masking), _read(corpus, ReadOptions(keep_empty=keep_empty))
    rows = lined_up(read) if keep_empty else read.rows
    index, left_out = index_of(read, rows), left_out_columns(rows, read.columns, policy, _texts(keep_columns))
    levels = [str(name) for name in index.names if name is not None]
    if shown := [name for name in levels if name in (read.columns.claim, read.columns.evidence, *left_out)]:
        raise DelexError(
            f"The index {shown[0]} holds the text, and would stay unmasked. Call reset_index() first."
        )
    if left_out:
        warn([left_out_sentence(left_out)])
    with _working() as work:
        frame = pd.DataFrame(masked_rows(rows, read.columns, policy, work, left_out), index=index)
    return frame.drop(columns=frame.columns.intersection(levels))


def count_bias(
    corpus: Pairs,
    masking: str = "lex",
    *,
    side: Side = "claim",
    kind: TermKind | None = None,
    min_claims: int = MIN_CLAIMS,
    rank: Literal["lmi", "significance"] = "lmi",
    search: str = "",
) -> pd.DataFrame:
    """List the terms of a corpus that occur with one label more often than that label's share would suggest.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        masking: the masking to apply before counting, as for `mask`.
        side: where a term is counted: in the "claim", in the "evidence", or with "both" anywhere in the pair.
        kind: the one kind of term to list: "entity", "word", "phrase", "tag", "supersense" or "overlap". Phrases are
            listed only when asked for.
        min_claims: the fewest distinct claims in whose pairs a term must occur.
        rank: whether to order the terms by "lmi" (local mutual information) or by "significance".
        search: text that a listed term must contain.

    Returns:
        A row for each term, the strongest first. The columns are the fields of `delex bias --json`, and the term's
        number of pairs with each label, as "pairs: LABEL".
    """
    _require_choice("side", side, SIDES)
    _require_choice("rank", rank, ("lmi", "significance"))
    policy, labelled = policy_named(masking), counted_rows(_corpus(corpus))
    with _working() as work:
        counts, rows = leaning_terms(labelled, policy, work, side, kind, min_claims, rank, search)
    if length := bias_tables.length_sentence(counts):
        warn([length])
    by_label = pd.DataFrame(counts.by_label(rows), columns=[f"pairs: {label}" for label in counts.totals])
    return bias_tables.fields(counts, rows).drop(columns="counts").join(by_label)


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
    read = _corpus(corpus)
    with _working() as work:
        board = scoreboard_of(read, _models(models, read), work)
    record, rows = scores.record(board), []
    for each, listed in zip(board.evaluations, record["models"], strict=True):
        row = {"model": each.model, **each.scores}
        if hard := listed["hard"]:
            row["hard_accuracy"] = hard["accuracy"]
        if gain := listed["gain"]:
            row |= {"gain": gain["value"], "low": gain["low"], "high": gain["high"]}
        rows.append(row | {name: listed[name] for name in ("accuracy_as_answered", "cut")})
    rows += [{"model": f"always {label}", **found} for label, found in board.evaluations[0].baselines.items()]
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
    loaded, read = _model(model), _read(corpus, ReadOptions())
    with _working() as work:
        probabilities, found = probabilities_of(read, loaded, work)
        texts = loaded.texts_read(read.pairs, work)
    shares = pd.DataFrame(loaded.by_label(probabilities).clip(0, 1), columns=list(loaded.labels), dtype=float)
    given = [
        (id_, pair.claim, pair.evidence, pair.label) for id_, pair in zip(read.ids, read.pairs, strict=True)
    ]
    frame = pd.DataFrame(given, columns=["id", "claim", "evidence", "label"])
    frame = frame.assign(prediction=shares.idxmax(axis="columns")).join(shares.add_prefix("p_"))
    frame = frame.join(pd.DataFrame(texts, columns=["read_claim", "read_evidence"]))
    frame.attrs["conditions"] = conditions.record(found)
    return _indexed(frame, read)


def probabilities_of(corpus: Corpus, model: NLIModel, work: Work) -> tuple[Probabilities, Conditions]:
    """Run a model on every pair, for `predict` and `delex predict`."""
    answers = model.answer(corpus.pairs, work)
    found = Conditions.of(corpus, model, answers.is_cut, model.names_no_label(answers.probabilities))
    warn(conditions.cautions(found))
    return answers.probabilities, found


def compare(corpus: Pairs, models: Sequence[Model]) -> pd.DataFrame:
    """Find why the second of two models fixed or broke each pair that only one of them gets right.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: the two models, each by name or loaded.

    Returns:
        A row for each such pair, with its index and the fields of `cases` in `delex errors --json`: its `id`, its `outcome`
        ("fixed" or "broken"), its `cause`, the `deciding` words, and the text that each model read.
    """
    from delex.render import causes  # Altair is slow to import

    read = _corpus(corpus)
    with _working() as work:
        finder = causes_of(read, _models(models, read), work)
        frame = causes.table(finder, list(finder.changes)).infer_objects()
    frame.attrs["conditions"] = conditions.record(finder.board.conditions)
    return _indexed(frame, read)


def causes_of(corpus: Corpus, models: Sequence[NLIModel], work: Work) -> CauseFinder:
    """Find the cause of every pair that only one of two models gets right, for `compare` and `delex errors`."""
    finder = find_causes(models, corpus, work)
    warn([*scores.cautions(finder.board), *missing_counts(models)])
    return finder


def explain(
    model: Model, claim: str, evidence: str, method: Method | None = None, target: str | None = None
) -> Explanation:
    """Score how much each token of a pair mattered to a model's verdict.

    Args:
        model: a model's name or folder, or a loaded model.
        claim: the statement to be checked.
        evidence: the text that it is checked against.
        method: "integrated-gradients", "attention" or "occlusion". The default is integrated gradients, or occlusion
            for a model that has no gradients.
        target: the label to explain. By default it is the one that the model predicts.

    Returns:
        The explanation, with the `prediction`, the scores of the `tokens`, and `notes` on their limits. It draws
        itself in a notebook.
    """
    loaded, pair = _model(model), Pair(claim, evidence)
    if not claim.strip():
        raise DelexError("The claim is empty, so there is nothing to explain. Give a claim and its evidence.")
    method = method or importance.usual_method(loaded)
    tokenized = loaded.tokenize(annotate(pair.claim, pair.evidence, [loaded.policy.recognizer]))
    return Explanation(loaded.name, method, importance.explain(loaded, tokenized, method, target))


def probe(
    corpus: Pairs,
    models: ModelOrPredictions | Sequence[ModelOrPredictions],
    *,
    train: Pairs | None = None,
    terms: str | Sequence[str] = (),
    side: Side | None = None,
    pairs_per_term: int = MOST_PAIRS,
) -> pd.DataFrame:
    """Test whether models use the terms that lean to a label, by inserting each term into pairs that lack it.

    Where the leans come from, and what the test cannot tell, are logged as warnings.

    Args:
        corpus: the pairs to test on, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list. Each is a model's name, a loaded model, or a file or DataFrame of predictions.
        train: the corpus that the models learnt from, in which the leans are counted. Without it they come from a
            model's own training counts, or else from `corpus`.
        terms: the terms to test. By default they are those that lean most strongly.
        side: where a term is counted and inserted: "claim", "evidence" or "both". By default it is the claim,
            or both if one of `terms` occurs only in evidence.
        pairs_per_term: the most pairs that one term is tested on.

    Returns:
        A row for each model and term, and no row if no term leans beyond chance. The columns are the fields of
        `delex probe --json`, with nested ones joined, as in `effect_low`.
    """
    if side is not None:
        _require_choice("side", side, SIDES)
    if pairs_per_term < FEWEST_GROUPS:
        raise DelexError(f"Give `pairs_per_term` as {FEWEST_GROUPS} or more.")
    read, trained = _corpus(corpus), None if train is None else _corpus(train)
    with _working() as work:
        found = probe_of(read, _models(models, read), work, trained, _texts(terms), side, pairs_per_term)
    limits = probe_text.limits(found) if found.plan.trials else probe_text.conclusions(found)
    warn([probe_text.source_sentence(found), *limits])
    return probe_text.frame(found)


def probe_of(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    train: Corpus | None,
    terms: Sequence[str],
    side: Side | None,
    pairs_per_term: int,
    external: ExternalModels = lambda _: (),
) -> Probe:
    """Plan a probe and run it, for `probe` and `delex probe`."""
    if train is None:
        warn(missing_counts(models))
    plan = plan_probe(corpus, models, work, train, terms, side, pairs_per_term)
    found = run_probe(plan, [*models, *external(plan.pairs)], work)
    warn(conditions.cautions(found.conditions))
    return found


def swap(
    corpus: Pairs,
    models: Model | Sequence[Model],
    *,
    type: Literal["person", "location", "organization"] = "person",
    names: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Test whether verdicts depend on names, by replacing a name that both the claim and the evidence mention.

    Args:
        corpus: a file's path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list, each by name or loaded.
        type: the type of name to replace: "person", "location" or "organization".
        names: the names to put in. By default they come from a built-in list.

    Returns:
        A row for each model and swap, with the index of its pair. `sides` is "both", where the verdict should stay, or "claim", where support
        should end. `claim` and `evidence` are the edited texts, and `read_claim` and `read_evidence` are what the model
        read of them. `before` and `after` are its verdicts. A flip rate is the mean of `flipped` where `counted` is
        true. The table's `attrs` hold the `rates` with their intervals, the pairs `skipped` by reason, and the
        `conditions`.
    """
    _require_choice("type", type, list(REPLACEMENT_NAMES))
    for name in _texts(names) if hasattr(names, "__iter__") else [names]:
        require_text("name", name)
    read, own = _corpus(corpus), [name.strip() for name in _texts(names) if name.strip()]
    with _working() as work:
        found = swap_test_of(read, _models(models, read), work, type, own)
        frame, record = swap_text.frame(found, work), swap_text.record(found)
    warn([swap_text.coverage_sentence(found.swapped)])
    frame.attrs |= {"rates": record["rows"], "skipped": record["skipped"], "conditions": record["conditions"]}
    return _indexed(frame, read)


def swap_test_of(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    type_: str,
    names: Sequence[str],
    external: ExternalModels = lambda _: (),
) -> SwapTest:
    """Swap the names of one type across a corpus and count the flips, for `swap` and `delex swap`."""
    swapped = swapped_corpus(corpus, type_, names, work)
    found = swapped.run([*models, *external(swapped.edited.pairs)], work)
    warn(conditions.cautions(found.conditions))
    return found


def ablate(corpus: Pairs, models: Model | Sequence[Model]) -> pd.DataFrame:
    """Test whether models read the evidence, by giving each true or false claim the evidence of an unrelated pair.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list, each by name or loaded.

    Returns:
        A row for each model, with the fields of `models` in `delex ablate --json`. Nested ones are joined, as in
        `wording_value`, `wording_low` and `wording_high`. `wording` is the area under the ROC curve with pseudonyms,
        less 0.5, and `names` is what real names add to that. `decided` is how often it still says supports or
        refutes, and `recalled` lists the claims that it got right only with real names. The table's `attrs` hold
        the numbers of `claims`, and the `conditions`.
    """
    read = _corpus(corpus)
    with _working() as work:
        found = ablation_of(read, _models(models, read), work)
    record = ablation_text.record(found)
    frame = pd.json_normalize(record["models"], sep="_")
    frame.attrs |= {name: record[name] for name in ("claims", "conditions")}
    return frame


def ablation_of(
    corpus: Corpus, models: Sequence[NLIModel], work: Work, external: ExternalModels = lambda _: ()
) -> Ablation:
    """Give claims unrelated evidence and ask the models, for `ablate` and `delex ablate`."""
    ablated = ablated_corpus(corpus, work)
    found = ablated.run([*models, *external(ablated.edited.pairs)], work)
    warn(conditions.cautions(found.conditions))
    return found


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
    files.check_target(out, [corpus, train, pins, *_several(models)])
    saved = read_saved(Source(Path(pins).expanduser())) if pins else SavedCases()
    read, trained = _corpus(corpus), None if train is None else _corpus(train)
    with _working() as work:
        report = with_pins(audit(read, _models(models, read), work, trained, _texts(terms)), saved)
        files.write(report, out, work.progress, already_said=read.notes)
    return report.findings


def _corpus(given: Pairs) -> Corpus:
    return real_rows(_read(given, ReadOptions()))


def _indexed(frame: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Give each row of a result the index of the corpus's row that has its id.

    A level loses its name if a column has it too, since pandas could not tell the two apart.
    """
    rows = dict(zip(corpus.ids, corpus.rows, strict=True))
    index = index_of(corpus, [rows[id_] for id_ in frame.get("id", ())])
    return frame.set_axis(index.set_names([None if name in frame else name for name in index.names]))


def _model(given: Model) -> NLIModel:
    return given if isinstance(given, NLIModel) else load_model(given)


def _several(models: ModelOrPredictions | Sequence[ModelOrPredictions]) -> list[ModelOrPredictions]:
    return list(models) if isinstance(models, Sequence) and not isinstance(models, str) else [models]


def _texts(terms: str | Sequence[str]) -> list[str]:
    return [terms] if isinstance(terms, str) else list(terms)


def _models(models: ModelOrPredictions | Sequence[ModelOrPredictions], corpus: Corpus) -> list[NLIModel]:
    if not (several := _several(models)):
        raise DelexError("The list of models is empty. Give at least one.")
    return load_models(several, corpus)


def _require_choice(what: str, given: str, choices: Sequence[str]) -> None:
    require_text(what, given)
    if given not in choices:
        raise DelexError(f"There is no {what} {given!r}. Use one of: {', '.join(choices)}.")


@contextmanager
def _working() -> Iterator[Work]:
    """Yield a `Work` that runs in this process, since workers would run the caller's script again.

    A long step shows a bar.
    """
    with drawn(delay=2) as progress:
        yield Work(DiskStore(), None, progress)
