"""Figures from Panenghat, Suntwal, Rafique, Sharp and Surdeanu (LREC 2020), in percent."""

from collections.abc import Mapping

import pandas as pd

PAPER = "Panenghat et al. (2020)"

# (network, training corpus, test set) -> masking -> score
SCORES = {
    ("da", "mnli", "mnli:dev_matched"): {"lex": 60.95, "oaner": 64.52},
    ("da", "mnli", "mnli:dev_mismatched"): {"lex": 61.43, "oaner": 64.86},
    ("esim", "mnli", "mnli:dev_matched"): {"lex": 68.84, "oaner": 68.14},
    ("esim", "mnli", "mnli:dev_mismatched"): {"lex": 69.40, "oaner": 69.10},
    ("da", "mnli", "mednli:test"): {"lex": 51.47, "oaner": 51.57},
    ("da", "fever", "fnc1:test"): {"lex": 48.86, "oaner": 53.59},
    ("da", "fnc", "fever:test"): {"lex": 41.16, "oaner": 46.47},
    ("da", "fnc", "fnc1:test"): {"lex": 68.99, "oaner": 65.85, "oaner-ss": 45.51},
    ("da", "fever", "fever:test"): {"lex": 83.43, "oaner": 82.31, "oaner-ss": 75.26},
}


# Table 6: each predicted label's share of the OA-NER model's errors.
ERROR_SHARES = {"agree": 46.23, "disagree": 11.64, "discuss": 31.84, "unrelated": 10.27}

# Table 7: of the errors with each predicted label, the share of each gold label.
ERROR_MATRIX: dict[str, dict[str, float]] = {
    "agree": {"disagree": 14.06, "discuss": 84.44, "unrelated": 1.48},
    "disagree": {"agree": 11.76, "discuss": 79.41, "unrelated": 8.82},
    "discuss": {"agree": 39.7, "disagree": 29.03, "unrelated": 31.18},
    "unrelated": {"agree": 10, "disagree": 10, "discuss": 80},
}

# Table 9: the label shares of tags in training data.
TAG_SHARES = {
    "(all pairs)": {"agree": 55.05, "disagree": 20.43, "discuss": 4.14, "unrelated": 20.37},
    "person-c1": {"agree": 62.39, "disagree": 21.54, "discuss": 3.63, "unrelated": 12.42},
    "date-e1": {"agree": 57.70, "disagree": 23.87, "discuss": 3.17, "unrelated": 15.23},
    "person-e1": {"agree": 52.52, "disagree": 21.16, "discuss": 4.08, "unrelated": 22.22},
}
TAG_NOTE = (
    "The paper does not name its corpus; its prior fits FEVER in four labels. Our FEVER differs by construction: "
    "discuss and unrelated are 12.3% each, shown together as not enough info, and unrelated evidence shares no "
    "name with its claim, which strengthens the overlap cue."
)


def table(rows: Mapping[str, Mapping[str, object]], first_column: str) -> pd.DataFrame:
    return pd.DataFrame(rows).T.sort_index(axis="columns").loc[list(rows)].reset_index(names=first_column)
