from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    title: str
    claim: str
    evidence: str
    caption: str


EXAMPLES = [
    Example(
        "Airbus",
        "With Singapore Airlines, the Airbus A380 entered commercial service.",
        "The A380 made its first flight on 27 April 2005 and entered commercial service on 25 October 2007 with Singapore Airlines.",
        "x",
    )
]
