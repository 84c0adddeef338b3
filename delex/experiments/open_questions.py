"""What distillation and a medical term list are worth: a table and a reading of each."""

from statistics import mean
from typing import NamedTuple

import pandas as pd

from delex.analysis.resampling import points, signed
from delex.experiments.reading import judged
from delex.experiments.recipes import BEST_TUNING, DISTILLED, MEDICAL, SEEDS, TUNING_SETS, TUNINGS
from delex.experiments.records import TESTS, Cell, Results, gain_of, percent
from delex.masking.policy import TITLES

# The least by which the masked student should lead the lexicalized one.
_AIMS = {"fever:test": -0.01, "fnc1:test": 0.05, "symmetric:test": 0.0}


class Answer(NamedTuple):
    reading: str
    table: pd.DataFrame
    caption: str


def distillation(results: Results) -> Answer:
    def scores(test: str, masking: str, seeds: tuple[str, ...]) -> list[float]:
        return results.by_seed(Cell("da", "fever", test), masking, "score", seeds)

    def lead(test: str, lex_seeds: tuple[str, ...]) -> float:
        return mean(scores(test, "oaner", DISTILLED)) - mean(scores(test, "lex", lex_seeds))

    table = pd.DataFrame(
        {"DA on FEVER": TITLES[masking] + how}
        | {TESTS[test]: _spread(scores(test, masking, seeds)) for test in _AIMS}
        for masking in BEST_TUNING
        for how, seeds in (("", SEEDS), (", distilled", DISTILLED))
    )
    against_tuned = "; ".join(
        f"{signed(lead(test, DISTILLED))} on {TESTS[test]} "
        f"({'meets' if lead(test, DISTILLED) >= aim else 'misses'} the aim of {signed(aim)})"
        for test, aim in _AIMS.items()
    )
    against_untaught = ", ".join(signed(lead(test, SEEDS)) for test in _AIMS)
    return Answer(
        f"Distilled OA-NER against lex with the same tuning: {against_tuned}. "
        f"Against lex with no teacher, the differences are {against_untaught}.",
        table,
        "The mean and range of three seeds, in percent, on test splits",
    )


def dev_merit(results: Results, masking: str, tuning: str) -> float:
    return float(mean(results[Cell("da", "fever", dev, tuning), masking]["accuracy"] for dev in TUNING_SETS))


def tuning_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "student": TITLES[masking],
            "teachers": ", ".join(teaching.get("teacher", ["none"])),
            "their weight": str(teaching.get("teacher_weight", "")),
            **{
                dev: percent(results[Cell("da", "fever", dev, name), masking]["score"]) for dev in TUNING_SETS
            },
            "mean": percent(dev_merit(results, masking, name)),
            "chosen": "yes" if name == best else "",
        }
        for masking, best in BEST_TUNING.items()
        for name, teaching in {"": {}, **TUNINGS}.items()
    )


def medical_terms(results: Results) -> Answer:
    models = (
        ("lex", "lex", ""),
        ("OA-NER", "oaner", ""),
        ("OA-NER and medical terms", MEDICAL.name, "terms"),
    )
    table = pd.DataFrame(
        {
            "train → test": str(cell),
            "masking": title,
            "accuracy": percent(record["score"]),
            "gain over lex (95% interval)": points(gain_of(record)) if "gain" in record else None,
        }
        for test in ("healthver:test", "mednli:test", "mnli:dev_matched")
        for title, masking, variant in models
        if (record := results.get((cell := Cell("da", "mnli", test, variant), masking)))
    )
    health = Cell("da", "mnli", "healthver:test")
    with_terms = results[health._replace(variant="terms"), MEDICAL.name]
    return Answer(
        f"On HealthVer, OA-NER differs from lex by {judged(gain_of(results[health, 'oaner']))}. "
        f"With medical terms masked too, it differs by {judged(gain_of(with_terms))}. "
        f"The best constant answer gets {percent(with_terms['constant'])}%.",
        table,
        "DA trained on MNLI, one seed, in percent",
    )


def _spread(scores: list[float]) -> str:
    return f"{percent(mean(scores))} ({percent(min(scores))} to {percent(max(scores))})"
