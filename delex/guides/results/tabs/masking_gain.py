"""The answer to “When does masking help?”, for Results and the Lesson."""

from delex.guides.results.tabs import stored
from delex.shipped.wording import read_wording


def show() -> None:
    """Draw the conclusion and its chart."""
    stored.show(read_wording()["masking gain"])
