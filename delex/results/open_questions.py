"""What distillation and a medical term list are worth: a table and a reading of each."""

from statistics import mean
from typing import NamedTuple

import pandas as pd

from delex.render.estimates import points, signed
from delex.results.conclusions import judged
from delex.results.recipes import (
    BEST_TUNING,
    CROSS_TESTS,
    DISTILLED,
    MEDICAL,
    SEEDS,
    TESTS,
    TUNING_SETS,
    TUNINGS,
)
from delex.results.scores import Cell, Results, gain_of, percent

_STUDENTS = {"lex": "lex", "oaner": "OA-NER"}


class Answer(NamedTuple):
    """The answer to one question, in words and as a table."""

    reading: str
    table: pd.DataFrame
    caption: str


def distillation(results: Results) -> Answer:
    def scores(test: str, masking: str, seeds: tuple[str, ...]) -> list[float]:
        return results.by_seed(Cell("da", "fever", test), masking, "score", seeds)

    def leads(student: str, masking: str, seeds: tuple[str, ...]) -> dict[str, float]:
        return {
            test: mean(scores(test, student, DISTILLED)) - mean(scores(test, masking, seeds))
            for test in CROSS_TESTS
        }

    def listed(by_test: dict[str, float]) -> str:
        return ", ".join(f"{signed(lead)} on {TESTS[test]}" for test, lead in by_test.items())

    lines = [
        f"**Distilled OA-NER minus distilled lex:** {listed(leads('oaner', 'lex', DISTILLED))}.",
        f"**Distilled OA-NER minus lex with no teacher:** {listed(leads('oaner', 'lex', SEEDS))}.",
        *(
            f"**What teaching adds to {name}:** {listed(leads(m, m, SEEDS))}."
            for m, name in _STUDENTS.items()
        ),
    ]
    table = pd.DataFrame(
        {"DA on FEVER": name + how}
        | {TESTS[test]: _spread(scores(test, masking, seeds)) for test in CROSS_TESTS}
        for masking, name in _STUDENTS.items()
        for how, seeds in (("", SEEDS), (", distilled", DISTILLED))
    )
    return Answer(
        "\n".join(f"- {line}" for line in lines),
        table,
        "The mean and range of three seeds, in percent, on test splits",
    )


def dev_merit(results: Results, masking: str, tuning: str) -> float:
    return float(mean(results[Cell("da", "fever", dev, tuning), masking]["accuracy"] for dev in TUNING_SETS))


def tuning_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "student": _STUDENTS[masking],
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
    without, with_terms = results[health, "oaner"], results[health._replace(variant="terms"), MEDICAL.name]
    return Answer(
        f"On HealthVer, the list changes OA-NER's accuracy by {signed(with_terms['score'] - without['score'])}. "
        f"OA-NER alone differs from lex by {judged(gain_of(without))}. "
        f"The best constant answer gets {percent(with_terms['constant'])}%.",
        table,
        "DA trained on MNLI, one seed, in percent",
    )


def _spread(scores: list[float]) -> str:
    return f"{percent(mean(scores))} ({percent(min(scores))} to {percent(max(scores))})"
