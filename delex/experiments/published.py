"""Figures from Panenghat, Suntwal, Rafique, Sharp and Surdeanu (LREC 2020), in percent."""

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

DIFFERENCES = (
    "Entities come from spaCy and our repairs, not from CoreNLP.",
    "Words are embedded with spaCy's 20,000 vectors. Every model is also told whether a token occurs on the "
    "other side, except the ones marked plain.",
    "The networks are narrow and train for a few epochs on one core. They read 200 tokens of evidence.",
    "MNLI models train on about a quarter of its training set.",
    "FEVER's evidence for *not enough info* is borrowed from other claims, so its scores are not the paper's task.",
    "The paper gives no rule for dividing *not enough info* into discuss and unrelated. Ours learn the division.",
    "The paper's captions say accuracy and its text says each corpus's official measure. We follow the text.",
)
