"""What distillation and a medical term list are worth: a table and a reading of each."""

from statistics import mean
from typing import NamedTuple

import pandas as pd

from delex.render.estimates import judged, percent, points, signed
from delex.results.recipes import BEST_TUNING, CROSS_TESTS, DISTILLED, MEDICAL, TESTS, TUNING_SETS, TUNINGS
from delex.results.scores import Cell, Results, gain_of

_STUDENTS = {"lex": "lex", "oaner": "OA-NER"}


class QuestionAnswer(NamedTuple):
    """The answer to one question, in words and as a table."""

    reading: str
    table: pd.DataFrame
    caption: str


def distillation(results: Results) -> QuestionAnswer:
    """Whether teachers help a masked model."""
    taught, untaught = DISTILLED[0], ""

    def scores(test: str, masking: str, variant: str) -> list[float]:
        return results.by_seed(Cell("da", "fever", test, variant), masking)

    def leads(student: str, masking: str, variant: str) -> str:
        return ", ".join(
            f"{signed(mean(scores(test, student, taught)) - mean(scores(test, masking, variant)))} on {TESTS[test]}"
            for test in CROSS_TESTS
        )

    lines = [
        f"**Distilled OA-NER minus distilled lex:** {leads('oaner', 'lex', taught)}.",
        f"**Distilled OA-NER minus lex with no teacher:** {leads('oaner', 'lex', untaught)}.",
        *(f"**What teaching adds to {name}:** {leads(m, m, untaught)}." for m, name in _STUDENTS.items()),
    ]
    table = pd.DataFrame(
        {"DA on FEVER": name + how}
        | {TESTS[test]: _spread(scores(test, masking, variant)) for test in CROSS_TESTS}
        for masking, name in _STUDENTS.items()
        for how, variant in (("", untaught), (", distilled", taught))
    )
    caption = f"The mean and range of {len(DISTILLED)} seeds, in percent, on test splits"
    return QuestionAnswer("\n".join(f"- {line}" for line in lines), table, caption)


def tuning_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "student": _STUDENTS[masking],
            "teachers": ", ".join(teaching.get("teacher", ["none"])),
            "their weight": str(teaching.get("teacher_weight", "")),
            **{
                dev: percent(results[Cell("da", "fever", dev, name), masking]["score"]) for dev in TUNING_SETS
            },
            "mean": percent(results.dev_accuracy(masking, name)),
            "chosen": "yes" if name == best else "",
        }
        for masking, best in BEST_TUNING.items()
        for name, teaching in {"": {}, **TUNINGS}.items()
    )


def medical_terms(results: Results) -> QuestionAnswer:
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
    return QuestionAnswer(
        f"On HealthVer, the list changes OA-NER's accuracy by {signed(with_terms['score'] - without['score'])}. "
        f"OA-NER alone differs from lex by {judged(gain_of(without))}. "
        f"The best constant answer gets {percent(with_terms['constant'])}%.",
        table,
        "DA trained on MNLI, one seed, in percent",
    )


def _spread(scores: list[float]) -> str:
    return f"{percent(mean(scores))} ({percent(min(scores))} to {percent(max(scores))})"
