from dataclasses import dataclass

from delex.corpora.pairs import Pair


@dataclass(frozen=True)
class Example:
    title: str
    claim: str
    evidence: str
    caption: str

    @property
    def pair(self) -> Pair:
        return Pair(self.claim, self.evidence)


EXAMPLES = [
    Example(
        "Airbus",
        "With Singapore Airlines, the Airbus A380 entered commercial service.",
        "The A380 made its first flight on 27 April 2005 and entered commercial service on 25 October 2007 with Singapore Airlines.",
        "x",
    )
]
