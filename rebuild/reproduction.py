"""Rebuild everything in models/, in order, skipping what is up to date."""

import logging
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from filelock import FileLock, Timeout

from delex import paths
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.lexicon import LEXICON_FILE
from delex.language.tagger import tagging
from delex.language.wordnet.hypernyms import HYPERNYMS_FILE
from delex.language.wordnet.relations import LANGUAGES, relations_file
from delex.language.wordnet.supersenses import SENSES_FILE
from delex.masking.term_lists import MEDICAL_FILE
from delex.shipped import wording
from delex.shipped.figures import is_current
from delex.shipped.recipes import CORPORA, DIAL_RECIPES, RECIPES
from rebuild.experiments import corpus_figures, remedy_runs, runs, score_records
from rebuild.experiments.masking_gain import masking_gain
from rebuild.experiments.model_figures import (
    ABLATED,
    ENCODERS,
    FAMILIES,
    MODELS,
    PSEUDONYMIZED,
    causes,
    faithfulness,
    opening_predictions,
    swaps,
    without_evidence,
)
from rebuild.experiments.pseudonym_figures import pseudonym_accuracies
from rebuild.experiments.settings import SAMPLED_ROWS, reads_supersenses
from rebuild.experiments.staleness import Inputs, write_figures
from rebuild.language import lexicon, wordnet_classes, wordnet_relations, wordnet_senses
from rebuild.results.page import write_wording
from rebuild.tagger.recipe import rebuild_tagger
from rebuild.tagger.sense_scores import supersense_scores

ReproductionStep = Callable[[bool, Work], None]  # told whether to redo what is up to date

_TAGGER = tagging.WEIGHTS_FILE.relative_to(paths.SHIPPED).as_posix()


def _weights(models: Sequence[str]) -> Inputs:
    """The inputs of a figure that is made by running these models."""
    recipes = [RECIPES[name] for name in models]
    own = [f"{recipe.folder.relative_to(paths.SHIPPED).as_posix()}/weights.*" for recipe in recipes]
    return Inputs(own, any(map(reads_supersenses, recipes)))


_DIAL = [recipe.name for recipe in DIAL_RECIPES.values()]
# Each with what computes it, and what it depends on.
_FIGURES: dict[str, tuple[Callable[[Work], object], Inputs]] = {
    "supersenses": (lambda work: supersense_scores(), Inputs([_TAGGER], reads_supersenses=True)),
    "scores": (lambda work: score_records.score_records(), Inputs(["results/predictions/*"])),
    "masking-gain": (lambda work: masking_gain(), Inputs(["results/predictions/*"])),
    "faithfulness": (partial(faithfulness, MODELS, 500), _weights(MODELS)),
    **{
        f"bias-{key}": (
            partial(corpus_figures.write_bias, key),
            Inputs(["language/lexicon.*"], reads_supersenses=True),
        )
        for key in CORPORA
    },
    **{f"phrases-{key}": (partial(corpus_figures.write_phrases, key), Inputs()) for key in CORPORA},
    **{f"sources-{key}": (partial(corpus_figures.source_figures, key), Inputs()) for key in CORPORA},
    "encoder-faithfulness": (partial(faithfulness, ENCODERS[:2], 100), _weights(ENCODERS[:2])),
    "family-swaps": (partial(swaps, (*FAMILIES, PSEUDONYMIZED), SAMPLED_ROWS), _weights(FAMILIES)),
    "without-evidence": (without_evidence, _weights(ABLATED)),
    "causes": (causes, _weights(ENCODERS[:2])),
    "pseudonyms": (pseudonym_accuracies, _weights(ENCODERS)),
    "opening-predictions": (opening_predictions, _weights(ENCODERS)),
    "dial-swaps": (partial(swaps, _DIAL, 4000), _weights(_DIAL)),
    "remedies": (remedy_runs.remedies, Inputs(["language/lexicon.*"])),
    "impact": (corpus_figures.open_figures, Inputs(["language/relations-*"])),
}

logger = logging.getLogger(__name__)


def reproduce(patterns: Sequence[str], again: bool, work: Work) -> None:
    """Run the steps whose names match the patterns.

    Several processes may run this at once: each step is done by the first to reach it.
    """
    steps: dict[str, ReproductionStep] = {
        "language": _language,
        "wordnet": _wordnet,
        "tagger": _tagger,
        **{name: partial(runs.carry_out, recipe) for name, recipe in RECIPES.items()},
        **{name: partial(_figure, name, *how) for name, how in _FIGURES.items()},
        wording.NAME: _wording,
    }
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in steps):
            raise DelexError(f"No step is named {pattern!r}. The steps are: {', '.join(steps)}.")
    paths.check_writable_in(paths.SHIPPED)
    for name in (name for name in steps if any(fnmatchcase(name, pattern) for pattern in patterns)):
        try:
            with FileLock(paths.home() / "steps" / f"{name}.lock", blocking=False):
                steps[name](again, work)
        except Timeout:
            logger.info("Another process is working on %s.", name)


def _figure(name: str, compute: Callable[[Work], object], inputs: Inputs, again: bool, work: Work) -> None:
    made_from = inputs.digest()
    if not again and is_current(name, made_from):
        logger.info("The figures of %s are up to date.", name)
        return
    write_figures(name, compute(work), made_from)


def _wording(again: bool, work: Work) -> None:
    """This step takes a moment, so it is always done."""
    write_wording()
    logger.info("The sentences and tables of Results are up to date.")


def _wordnet(again: bool, work: Work) -> None:
    if again or not all(relations_file(language).exists() for language in LANGUAGES):
        wordnet_relations.compile_relations()
    if again or not (HYPERNYMS_FILE.exists() and MEDICAL_FILE.exists()):
        wordnet_classes.compile_classes()
    logger.info("The tables compiled from WordNet are up to date.")


def _language(again: bool, work: Work) -> None:
    if again or not (LEXICON_FILE.exists() and SENSES_FILE.exists()):
        lexicon.build_lexicon()
        wordnet_senses.compile_senses()
    logger.info("The lexicon and the table of supersenses are up to date.")


def _tagger(again: bool, work: Work) -> None:
    if again or not tagging.WEIGHTS_FILE.exists():
        rebuild_tagger()
    logger.info("The tagger is up to date.")
