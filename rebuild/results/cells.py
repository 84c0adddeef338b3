"""The cells of the shipped scores that Results reports, and how they stand to the paper's."""

from statistics import fmean

from delex.nli.card import PLAIN_DA
from delex.shipped.published import SCORES
from delex.shipped.recipes import CORPORA, ENCODER, SMALL, TESTS
from delex.shipped.scores import Cell, Results
from delex.statistics import Estimate
from rebuild.experiments.settings import ENCODER_TESTS, TUNING_SETS

# The cells of the paper's Tables 3 and 4 that its own network is run on.
ACROSS = (Cell(PLAIN_DA, "fever", "fnc1:test"), Cell(PLAIN_DA, "fnc", "fever:test"))
WITHIN = (Cell(PLAIN_DA, "fnc", "fnc1:test"), Cell(PLAIN_DA, "fever", "fever:test"))

DIFFERENCES = (
    "We find names with a small tagger that we trained, and the paper with CoreNLP.",
    "The plain DA is 64 wide where the paper's is 200, and so has a dropout of 0.05 for 0.2. It trains with Adagrad in "
    "batches of 128, not 32, and stops after three passes without a better dev score, not ten. Its sums are divided by 16.",
    "The paper has GloVe's vector for each word. We have spaCy's 20,000, which words share, so the plain DA adds a fixed "
    "part of its own to each word's.",
    "“DA” and “ESIM” are our own builds. They learn a vector for each spelling, are told whether a word occurs on the "
    "other side of the pair, and train for a few passes.",
    "All our small networks read the first 200 words of the evidence.",
    "Our MNLI models train on about a quarter of its training set.",
    "FEVER gives no evidence for *not enough info*. We borrow it from other claims, so our FEVER scores are not for "
    "quite the same task as the paper's.",
    "To test on FNC-1, *not enough info* must be divided into *discuss* and *unrelated*. The paper gives no rule for "
    "that, and our models learn one.",
    "The paper's captions say accuracy and its text says each corpus's official measure. We follow the text.",
)


def published_scores(cell: Cell) -> dict[str, float]:
    """The paper's score under each masking, if it has this cell. Its DA stands beside both ours and the plain one."""
    return SCORES.get(("da" if cell.network == PLAIN_DA else cell.network, cell.corpus, cell.test), {})


def is_in_domain(cell: Cell) -> bool:
    """Whether the model is tested on the corpus that it was trained on."""
    return cell.test.partition(":")[0] == CORPORA[cell.corpus].test.partition(":")[0]


def small_network_gains(results: Results, masking: str) -> dict[Cell, Estimate]:
    """A masking's gain over the unmasked model, for our DA and ESIM on each test set."""
    return {
        cell: results.gain(cell, masking)
        for cell, its in results
        if its == masking and not cell.variant and cell.test in TESTS and cell.network in ("da", "esim")
    }


def encoder_cells(results: Results) -> list[Cell]:
    """The cells in which the pretrained encoder was trained with several seeds, at the small budget."""
    return [cell for test in ENCODER_TESTS if results.seeds(cell := Cell(ENCODER, "fever", test, SMALL)) > 1]


def dev_accuracy(results: Results, masking: str, tuning: str) -> float:
    """The mean accuracy on the dev sets, by which a student chooses its teachers."""
    return fmean(results[Cell("da", "fever", dev, tuning), masking]["accuracy"] for dev in TUNING_SETS)
