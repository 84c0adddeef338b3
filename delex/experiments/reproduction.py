"""Rebuild everything in models/, in order, skipping what is up to date."""

import logging
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from filelock import FileLock, Timeout

from delex import paths
from delex.errors import DelexError
from delex.experiments import lexicon, results, runs, supersenses
from delex.experiments.recipes import RECIPES
from delex.language import supersenses as tagging
from delex.language.bulk import Work
from delex.language.lexicon import LEXICON_FILE

Step = Callable[[bool, Work], None]  # told whether to redo what is up to date

logger = logging.getLogger(__name__)


def reproduce(patterns: Sequence[str], again: bool, work: Work) -> None:
    """Several processes may run this at once: each step is done by the first to reach it."""
    steps: dict[str, Step] = {
        "language": _language,
        **{name: partial(runs.carry_out, recipe) for name, recipe in RECIPES.items()},
        "scores": lambda again, work: results.write_results(),
    }
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in steps):
            raise DelexError(f"No step is named {pattern!r}. The steps are: {', '.join(steps)}.")
    for name, step in steps.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns):
            try:
                with FileLock(paths.home() / "steps" / f"{name}.lock", blocking=False):
                    step(again, work)
            except Timeout:
                logger.info("Another process is working on %s.", name)


def _language(again: bool, work: Work) -> None:
    if not again and all(file.exists() for file in (LEXICON_FILE, tagging.SENSES_FILE, tagging.WEIGHTS_FILE)):
        logger.info("The lexicon and the supersense tagger are up to date.")
        return
    streusle = (paths.data_folder() or paths.home() / "corpora") / "streusle" / "streusle.ud_dev.conllulex"
    if not streusle.exists():
        raise DelexError(
            f"The tagger is scored on STREUSLE's dev file. Get it from github.com/nert-nlp/streusle, as {streusle}."
        )
    lexicon.build_lexicon()
    supersenses.compile_senses()
    supersenses.train_tagger(streusle)
