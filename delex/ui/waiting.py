"""How long work will take, to say before a visitor starts it."""

import time
from collections.abc import Iterable, Sequence

from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.nli.interface import NLIModel

QUICK = 10  # seconds of work that need no warning

_TIMED = 6  # pairs
_CHARACTERS_A_SECOND = 35_000  # that one core annotates and masks
_EDITS_A_SECOND = 300  # that it annotates; most leave one of the two texts as it was
_PAIRS_A_SECOND = 300  # of a quick model, once they are annotated


def reading(pairs: Iterable[Pair]) -> float:
    """The seconds to annotate these pairs, if none of them has been. Each distinct text is read once."""
    return (
        sum(map(len, {text for pair in pairs for text in (pair.claim, pair.evidence)})) / _CHARACTERS_A_SECOND
    )


def editing(pairs: float) -> float:
    """The seconds to annotate so many edited pairs."""
    return pairs / _EDITS_A_SECOND


def speed_of(model: NLIModel, pairs: Sequence[Pair]) -> float:
    """How many pairs like these a model judges in a second.

    A slow one is timed on a few of them, since their length and the machine's load each matter threefold. A served
    one is not, since calls cost money.
    """
    if not model.pairs_a_second or model.identity.host:
        return model.pairs_a_second or _PAIRS_A_SECOND
    few = pairs[:: max(len(pairs) // _TIMED, 1)][:_TIMED]
    inputs = [model.tokenize(annotate(pair.claim, pair.evidence, [model.policy.recognizer])) for pair in few]
    start = time.perf_counter()
    model.predict_proba(inputs)
    return len(inputs) / (time.perf_counter() - start)


def with_time(label: str, seconds: float) -> str:
    """A control's label, with the time that it starts unless that is short: "Write the report (about 3 min)"."""
    return f"{label} (about {duration(seconds)})" if seconds > QUICK else label


def duration(seconds: float) -> str:
    """A time as roughly as it can be foreseen: "20 s", "3 min" or "2 h"."""
    if seconds < 55:
        return f"{max(round(seconds / 10), 1) * 10} s"
    return f"{round(seconds / 60)} min" if seconds < 100 * 60 else f"{round(seconds / 3600):,} h"
