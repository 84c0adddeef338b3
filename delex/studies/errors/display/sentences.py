"""Sentences on how often each of two models is right, and whether its wrong answers follow the names in the claims."""

from delex.corpora.corpus import corpus_title, whole_name
from delex.display.estimates import points
from delex.display.scores import AS_ANSWERED, comparison
from delex.scoring.evaluation import Scoreboard
from delex.statistics import paired_difference
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.paired_predictions import RowIndices

_READINGS = {1: "clearly more than", -1: "clearly fewer than", 0: "not clearly different from"}


def shortcut_sentences(book: Casebook) -> list[str]:
    """A sentence for each model, on whether it gives a misleading name's label more often than chance would."""
    source, sentences = corpus_title(whole_name(book.counts.corpus)), []
    for model, test, follows in zip(book.paired.names, book.shortcuts.tests, book.follows, strict=True):
        if test is None:
            sentences.append(
                f"No claim here has a name that leans to a wrong label in {source}, so this could not be tested."
            )
            continue
        said = (
            f"Of the pairs whose name leans to a wrong label, {model} gives that label to {test.followed:,} of "
            f"{test.pairs:,}."
        )
        if test.excess.low is None:
            said += " There are too few such pairs to tell whether that is chance."
        else:
            said += (
                f" That is {_READINGS[test.excess.sign]} the {test.by_chance:,.1f} that chance would give. The "
                f"difference is {points(test.excess)} points."
            )
        if test.followed and not follows.any():
            said += " It masks these names, or was trained on other data, so it cannot be following them."
        sentences.append(said)
    return list(dict.fromkeys(sentences))


def outcomes_sentence(board: Scoreboard, rows: RowIndices) -> str:
    """Sentences on how often each of two models is right by its own verdicts, and whether chance explains the gap."""
    first, second = board.names
    before, after = (each.as_answered.is_right[rows] for each in board.on_shared_labels.evaluations)
    measure = AS_ANSWERED if any(each.sets_aside for each in board.evaluations) else "accuracy"
    verdict = comparison(
        second, first, measure, paired_difference(before, after, board.evaluations[0].groups[rows])
    )
    return f"{first} is right on {before.mean():.1%}, and {second} on {after.mean():.1%}. {verdict}"
