"""`delex probe`, `delex swap` and `delex ablate`: the commands that test a model on edited pairs."""

import logging
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from delex import paths
from delex.cli.options import (
    FILE_HELP,
    SEVERAL_MODELS_HELP,
    File,
    Json,
    PredictionColumns,
    PredictionId,
    Processes,
    ReadFlags,
    reads_pairs,
    working,
)
from delex.errors import DelexError, refuse_overwriting
from delex.progress import warn

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.corpora.pairs import Pair
    from delex.nli.interface import NLIModel

_WIDTH = 110
_RECALLED = 5  # claims that are printed for each model

WritePairs = Annotated[
    Path | None, Option(metavar="OUT", help="For a model that runs elsewhere: write the pairs to predict.")
]
ReadPredictions = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Its predictions for those pairs. Repeat it for more.")
]


@dataclass(frozen=True)
class ExternalModelFlags:
    """The flags for a model that runs elsewhere: where to write a test's pairs, or the files of its predictions."""

    out: Path | None
    files: Sequence[Path]
    columns: Sequence[str]

    def check(self, models: Sequence[str], inputs: Sequence[str | Path | None]) -> None:
        """Refuse flags that cannot work, before any work is done."""
        from delex.corpora.io.writers import writer_for
        from delex.nli.names import split_meanings

        if not (models or self.out or self.files):
            raise DelexError("Give --model, or --write-pairs for a model that runs elsewhere.")
        if self.out and self.files:
            raise DelexError("Give --write-pairs first, and --read-predictions in a second run.")
        files = [Path(split_meanings(file)[0]) for file in self.files]
        if missing := [file for file in files if not file.expanduser().is_file()]:
            raise DelexError(f"There is no file {str(missing[0])!r}. Check the path of the predictions.")
        if self.out:
            paths.check_writable(self.out)
            writer_for(self.out.name)
            refuse_overwriting(self.out, [Path(name).expanduser() for name in (*models, *inputs) if name])

    def answering(self, corpus: "Corpus | None", pairs: Sequence["Pair"]) -> list["NLIModel"]:
        """The files of predictions for a test's edited pairs, as models.

        If the pairs are to be written instead, this writes them and ends the command.
        """
        from delex.nli.loading import load_models
        from delex.perturbation.runner import write_pairs

        if self.out and pairs:
            logging.getLogger(__name__).info(
                "Wrote %s pairs to %s. Save each id with its prediction and probabilities. Then run this command "
                "again, with --read-predictions in place of --write-pairs.",
                f"{write_pairs(pairs, self.out):,}",
                self.out,
            )
            raise Exit
        return load_models(self.files, corpus, self.columns) if self.files else []


@reads_pairs
def probe(
    reading: ReadFlags,
    file: File,
    model: Annotated[
        list[str] | None,
        Option(help=f"{SEVERAL_MODELS_HELP} A file of predictions gives the accuracies alone."),
    ] = None,
    train: Annotated[
        str | None,
        Option(metavar="FILE", help="Where leans are counted. Default: the model's own counts, or FILE."),
    ] = None,
    term: Annotated[
        list[str] | None, Option(help="A name, word or phrase. Repeat it for more. Default: the strongest.")
    ] = None,
    side: Annotated[
        Literal["claim", "evidence", "both"] | None,
        Option(help="Where terms count. Default: the claim, or both if a --term is only in evidence."),
    ] = None,
    pairs_per_term: Annotated[
        int, Option(min=5, help="Put each term into so many pairs. More narrow the intervals.")
    ] = 30,
    write_pairs: WritePairs = None,
    read_predictions: ReadPredictions = None,
    prediction_column: PredictionColumns = None,
    prediction_id_column: PredictionId = None,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Test whether a model uses the terms that lean to a label."""
    from delex.api import probe_of
    from delex.corpora.io.writers import json_text
    from delex.nli.loading import load_models
    from delex.render import conditions, probe_text

    external = ExternalModelFlags(write_pairs, read_predictions or (), prediction_column or ())
    external.check(model or (), [file, train, reading.bodies])
    corpus = reading.load(file)
    trained = None if train is None else reading.load_whole(train)
    asked = load_models(model, corpus, prediction_column or (), prediction_id_column) if model else []
    with working(processes) as work:
        found = probe_of(
            corpus,
            asked,
            work,
            trained,
            term or (),
            side,
            pairs_per_term,
            partial(external.answering, corpus),
        )
    if as_json:
        print(json_text(probe_text.record(found)))
        return
    _say(f"{corpus.title}. {probe_text.source_sentence(found)}", *probe_text.conclusions(found))
    if found.plan.trials:
        print(f"\n{probe_text.table(found).to_string(index=False)}\n")
        _say(*probe_text.limits(found), *conditions.description(found.conditions))


@reads_pairs
def swap(
    reading: ReadFlags,
    file: Annotated[str | None, Argument(help=FILE_HELP, metavar="[FILE]")] = None,
    model: Annotated[list[str] | None, Option(help=SEVERAL_MODELS_HELP)] = None,
    claim: Annotated[str | None, Option(help="Swap in this claim, in place of a file.")] = None,
    evidence: Annotated[str | None, Option(help="The claim's evidence.")] = None,
    entity: Annotated[
        str | None, Option(help="For one pair: the name to replace. Default: the first.")
    ] = None,
    claim_only: Annotated[
        bool, Option("--claim-only", help="For one pair: leave the evidence as it is.")
    ] = False,
    type_: Annotated[
        Literal["person", "location", "organization"], Option("--type", help="For a file.")
    ] = "person",
    name: Annotated[list[str] | None, Option(help="Swap this name in, not ours. Repeat it for more.")] = None,
    write_pairs: WritePairs = None,
    read_predictions: ReadPredictions = None,
    prediction_column: PredictionColumns = None,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Replace a name with others: each verdict for one pair, or flip rates for a file."""
    from delex.analysis.evaluation import swap_test
    from delex.api import swap_test_of
    from delex.corpora.io.writers import json_text
    from delex.corpora.pairs import Pair
    from delex.language.annotation import annotate
    from delex.nli.loading import load_model
    from delex.perturbation.swap_targets import entity_named
    from delex.perturbation.swappable import Sides
    from delex.render import conditions, swap_text
    from delex.render.pair_sentences import cut_notes

    external = ExternalModelFlags(write_pairs, read_predictions or (), prediction_column or ())
    external.check(model or (), [file, reading.bodies])
    own, models = [each.strip() for each in name or () if each.strip()], list(map(load_model, model or ()))
    if file is None and claim is not None and evidence is not None:
        typed = Pair(claim, evidence)
        pair = annotate(typed.claim, typed.evidence, [each.policy.recognizer for each in models])
        chosen = entity_named(pair, entity)
        names = chosen.usable(own)
        warn(swap_text.pair_notes(chosen, own, names))
        sides: Sides = "claim" if claim_only else "both"
        elsewhere = external.answering(None, swap_test.swapped_pair(chosen, names, sides).pairs)
        table = swap_test.swap_table(chosen, names, sides, [*models, *elsewhere], own)
        warn(cut_notes({each.name: each.tokenize(pair) for each in models}))
        shown = table.drop(columns=["probability", "claim", "evidence", "under OA-NER"]).to_string(
            index=False
        )
        print(json_text({"entity": chosen.name, "rows": table.to_dict("records")}) if as_json else shown)
        return
    if file is None or claim is not None or evidence is not None:
        raise DelexError("Give either a FILE, or both --claim and --evidence.")
    corpus = reading.load(file)
    with working(processes) as work:
        found = swap_test_of(corpus, models, work, type_, own, partial(external.answering, corpus))
    if as_json:
        print(json_text(swap_text.record(found)))
    else:
        print(f"{corpus.title}\n{swap_text.rates_table(found.rates).to_string(index=False)}\n")
        _say(swap_text.coverage_sentence(found.swapped), *conditions.description(found.conditions))
        warn(["With --json, each flip is listed with its edited text."] * bool(found.faults("both")))


@reads_pairs
def ablate(
    reading: ReadFlags,
    file: File,
    model: Annotated[list[str] | None, Option(help=SEVERAL_MODELS_HELP)] = None,
    write_pairs: WritePairs = None,
    read_predictions: ReadPredictions = None,
    prediction_column: PredictionColumns = None,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Test whether a model reads the evidence: can it tell true claims from false ones without it?"""
    from delex.api import ablation_of
    from delex.corpora.io.writers import json_text
    from delex.nli.loading import load_models
    from delex.render import ablation_text, conditions

    external = ExternalModelFlags(write_pairs, read_predictions or (), prediction_column or ())
    external.check(model or (), [file, reading.bodies])
    corpus = reading.load(file)
    models = load_models(model, corpus) if model else []
    with working(processes) as work:
        found = ablation_of(corpus, models, work, partial(external.answering, corpus))
    if as_json:
        print(json_text(ablation_text.record(found)))
        return
    _say(f"{corpus.title}. {ablation_text.coverage_sentence(found.ablated)}")
    for each in found.models:
        print()
        _say(ablation_text.conclusion(each), ablation_text.recalled_sentence(each))
        for claim in each.recalled[:_RECALLED]:
            _say(f"  {'true' if claim.is_true else 'false'}: {claim.real.claim}")
    print()
    _say(*ablation_text.METHOD, " ".join(conditions.description(found.conditions)))


def _say(*paragraphs: str) -> None:
    print(*(textwrap.fill(text, _WIDTH) for text in paragraphs), sep="\n")
