"""How long work will take, to say before a visitor starts it."""

from collections.abc import Iterable, Sequence

from delex.corpora.pairs import Pair
from delex.nli.interface import NLIModel

QUICK = 10  # seconds of work that need no warning

_CHARACTERS_A_SECOND = 35_000  # that one core annotates and masks
_EDITS_A_SECOND = 300  # that it annotates; most leave one of the two texts as it was
_PAIRS_A_SECOND = 300  # of a quick model, once they are annotated


def reading(pairs: Iterable[Pair]) -> float:
    """The seconds to annotate these pairs, if none of them has been. Each distinct text is read once."""
    return (
        sum(map(len, {text for pair in pairs for text in (pair.claim, pair.evidence)})) / _CHARACTERS_A_SECOND
    )


def judging(models: Sequence[NLIModel], pairs: float) -> float:
    """The seconds for each of these models to judge so many pairs, at the speed that it last had here."""
    return sum(pairs / (model.pairs_a_second or _PAIRS_A_SECOND) for model in models if model.runs)


def with_edits(models: Sequence[NLIModel], pairs: float) -> float:
    """As `judging`, for pairs that were edited, and so must be annotated too."""
    return judging(models, pairs) + pairs / _EDITS_A_SECOND * any(model.runs for model in models)


def with_time(label: str, seconds: float) -> str:
    """A control's label, with the time that it starts unless that is short: "Write the report (about 3 min)"."""
    return f"{label} (about {duration(seconds)})" if seconds > QUICK else label


def duration(seconds: float) -> str:
    """A time as roughly as it can be foreseen: "20 s", "3 min" or "2 h"."""
    if seconds < 55:
        return f"{max(round(seconds / 10), 1) * 10} s"
    return f"{round(seconds / 60)} min" if seconds < 100 * 60 else f"{round(seconds / 3600):,} h"
