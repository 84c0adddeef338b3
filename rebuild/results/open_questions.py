"""Whether distillation and a medical term list help, each as a table and in sentences."""

from statistics import mean
from typing import NamedTuple

import pandas as pd

from delex.corpora.corpus import corpus_title
from delex.display.estimates import judged, percent, points, signed
from delex.display.text import joined
from delex.shipped.recipes import RECIPES, TAUGHT, TESTS
from delex.shipped.scores import Cell, Results, gain_of
from rebuild.experiments.settings import BEST_TUNING, CROSS_TESTS, MEDICAL, TEACHING, TUNING_SETS
from rebuild.results.cells import dev_accuracy

TUNING = (
    "Each student tried two sets of teachers at two weights, and kept whichever did best on the dev pairs. The weight "
    "is the teachers' share of the answer that the student is trained toward."
)

_STUDENTS = {"lex": "unmasked", "oaner": "masked"}


class QuestionAnswer(NamedTuple):
    """The answer to one question, in words and as a table."""

    reading: str
    table: pd.DataFrame
    caption: str


def distillation(results: Results) -> QuestionAnswer:
    """The answer to whether distillation from teachers helps a masked model."""
    taught, untaught = TAUGHT, ""

    def scores(test: str, masking: str, variant: str) -> list[float]:
        return results.by_seed(Cell("da", "fever", test, variant), masking)

    def leads(student: str, masking: str, variant: str) -> str:
        return joined(
            f"{signed(mean(scores(test, student, taught)) - mean(scores(test, masking, variant)))} on {TESTS[test]}"
            for test in CROSS_TESTS
        )

    lines = [
        *(
            f"Teaching changes the {name} model's score by {leads(m, m, untaught)}."
            for m, name in _STUDENTS.items()
        ),
        f"When both are taught, masking changes the score by {leads('oaner', 'lex', taught)}.",
        f"Masking and teaching together change it by {leads('oaner', 'lex', untaught)}.",
    ]
    table = pd.DataFrame(
        {"DA on FEVER": name + how}
        | {TESTS[test]: _spread(scores(test, masking, variant)) for test in CROSS_TESTS}
        for masking, name in _STUDENTS.items()
        for how, variant in (("", untaught), (", with teachers", taught))
    )
    wins = {
        masking: sum(
            min(scores(test, masking, taught)) > max(scores(test, masking, untaught)) for test in CROSS_TESTS
        )
        for masking in _STUDENTS
    }
    lead = (
        "A model can learn from the answers of other models, its teachers, as well as from the labels. This is called "
        f"distillation. **Teachers reliably raise the masked model's score on {wins['oaner'] or 'none'} of the "
        f"{len(CROSS_TESTS)} test sets, and the unmasked one's on {wins['lex'] or 'none'}.** We call it reliable where "
        "every run with teachers beats every run without. The changes below are in points, and small ones could be chance.\n"
    )
    caption = f"The mean of {len(scores(CROSS_TESTS[0], 'lex', taught))} training runs on test pairs, in percent, with the lowest and highest in brackets"
    return QuestionAnswer("\n".join([lead, *(f"- {line}" for line in lines)]), table, caption)


def tuning_table(results: Results) -> pd.DataFrame:
    """Each student's accuracy on the dev sets under each choice of teachers."""
    return pd.DataFrame(
        {
            "student": _STUDENTS[masking],
            "teachers": ", ".join(RECIPES[teacher].title for teacher in teaching.get("teacher", []))
            or "none",
            "their weight": str(teaching.get("teacher_weight", "")),
            **{
                corpus_title(dev): percent(results[Cell("da", "fever", dev, name), masking]["score"])
                for dev in TUNING_SETS
            },
            "mean": percent(dev_accuracy(results, masking, name)),
            "chosen": "yes" if name == best else "",
        }
        for masking, best in BEST_TUNING.items()
        for name, teaching in {"": {}, **TEACHING}.items()
    )


def medical_terms(results: Results) -> QuestionAnswer:
    """Whether masking a list of medical terms helps on medical claims."""
    models = (
        ("nothing", "lex", ""),
        ("names", "oaner", ""),
        ("names and medical terms", MEDICAL.name, "terms"),
    )
    table = pd.DataFrame(
        {
            "trained → tested": str(cell),
            "masked": title,
            "accuracy": percent(record["score"]),
            "gain from masking (95% interval)": points(gain_of(record)) if "gain" in record else None,
        }
        for test in ("healthver:test", "mednli:test", "mnli:dev_matched")
        for title, masking, variant in models
        if (record := results.get((cell := Cell("da", "mnli", test, variant), masking)))
    )
    health = Cell("da", "mnli", "healthver:test")
    without, with_terms = results[health, "oaner"], results[health._replace(variant="terms"), MEDICAL.name]
    return QuestionAnswer(
        f"HealthVer is a corpus of claims about health. There, masking names changes DA's accuracy by {judged(gain_of(without))}. "
        f"Masking diseases, drugs and body parts too changes it by a further {signed(with_terms['score'] - without['score'])} "
        f"points. Always giving the commonest label gets {percent(with_terms['constant'])}%.",
        table,
        "DA, trained once on MNLI, in percent",
    )


def _spread(scores: list[float]) -> str:
    return f"{percent(mean(scores))} ({percent(min(scores))} to {percent(max(scores))})"
