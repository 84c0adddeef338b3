"""The pairs that the picker and the lesson offer."""

from dataclasses import dataclass

from delex.corpora.pairs import Pair


@dataclass(frozen=True)
class Example:
    """A pair that the picker offers, with what it shows."""

    title: str
    claim: str
    evidence: str
    caption: str
    network: str = "da"  # of the FEVER models that the caption speaks of; "" if it holds for any

    @property
    def pair(self) -> Pair:
        return Pair(self.claim, self.evidence)


# People in FEVER's training rows, each in over 100 pairs, who lean to the three labels.
LEANING = ("Will Ferrell", "David Oyelowo", "James Cameron")
OTHER_NAME = LEANING[1]

_ABOUT_HIM = "Will Ferrell is an actor who was born in 1967."
LABELLED = (  # one pair for each label
    Pair("Will Ferrell is an actor.", _ABOUT_HIM, "supports"),
    Pair("Will Ferrell was born in 1980.", _ABOUT_HIM, "refutes"),
    Pair("Will Ferrell plays the piano.", _ABOUT_HIM, "not enough info"),
)
YEARS = (  # two pairs with opposite labels, which OA-NER masks alike
    Pair("The bridge opened before 1950.", "The bridge opened in 1932.", "supports"),
    Pair("The bridge opened before 1950.", "The bridge opened in 1968.", "refutes"),
)

FOLLOWED = Example(
    "A name that sways the verdict",
    "Will Ferrell works in film.",
    "Will Ferrell is an actor and producer.",
    "In training this name leans to “not enough info”. The unmasked model follows it, and a masked one cannot.",
)
BROKEN = Example(
    "Masking hurts: failed and passed",
    "Maria Lopez failed the exam.",
    "Maria Lopez passed the exam.",
    "Where words are masked too, both verbs become tags of the class “social”, and only that model misses the contradiction.",
)

# tests/guides/lesson/test_examples.py holds each caption against the models that it speaks of.
EXAMPLES = [
    Example(
        "A verdict that rests on a name",
        "Mozart played music.",
        "Mozart died in Vienna in 1791.",
        "The evidence says nothing about music. The unmasked model goes by the name, and the masked ones cannot.",
        network="adapter",
    ),
    Example(
        "Airbus: one thing with two names",
        "With Singapore Airlines, the Airbus A380 entered commercial service.",
        "The A380 made its first flight on 27 April 2005 and entered commercial service on 25 October 2007 "
        "with Singapore Airlines.",
        "“Airbus A380” and “A380” share one tag, so a masked model still sees that they are one thing.",
        network="",
    ),
    Example(
        "Evidence about someone else",
        "Maria Lopez is a nurse.",
        "Peter Novak is a nurse in Madrid.",
        "The two people get different tags, so even the masked models see that the evidence is silent on her.",
        network="adapter",
    ),
    Example(
        "Masking hurts: 80 is not more than 100",
        "The stadium holds more than 100 people.",
        "The stadium holds 80 people.",
        "The unmasked model compares the numbers. The masked ones see only that they differ, and guess wrong.",
        network="adapter",
    ),
    Example(
        "Masking hurts: Warsaw is in Poland",
        "Marie Curie was born in Poland.",
        "Marie Curie was born in Warsaw in 1867.",
        "The unmasked model finds the support. Tags cannot say that one place is in the other.",
        network="adapter",
    ),
    FOLLOWED,
    Example(
        "One person, two ways to write it",
        "Barack Obama wrote a memoir.",
        "Obama wrote a memoir, Dreams from My Father, in 1995.",
        "Masking links “Obama” to “Barack Obama”. The unmasked model has no such link, and goes wrong.",
    ),
    Example(
        "Headline: three people",
        "Trump fired Comey over the Clinton emails.",
        "Donald Trump fired James Comey in May 2017 over his handling of the inquiry into "
        "Hillary Clinton's emails.",
        "Each person gets a number that recurs in the evidence, and all three models find the support.",
    ),
    Example(
        "Headline: a rumour",
        "Argentina's president adopts a boy to stop him turning into a werewolf.",
        "The president of Argentina became godmother to a young man, in a tradition that has nothing to do "
        "with werewolves.",
        "News is far from the encyclopedia that these models learnt from: none is even 60% sure.",
    ),
    Example(
        "Headline: the wrong price",
        "Apple buys Beats for $5 billion.",
        "In May 2014, Apple agreed to buy Beats for $3 billion.",
        "The sums get different tags, money-c1 and money-e1, which is enough to refute the claim.",
    ),
    BROKEN,
    Example(
        "Masking hurts: a painter is an artist",
        "Pablo Picasso was an artist.",
        "Pablo Picasso was a painter and sculptor.",
        "Where words are masked too, “artist”, “painter” and “sculptor” get three different tags, so that model cannot see the support.",
    ),
    Example(
        "Masking hurts: won and lost",
        "France won the final against Croatia.",
        "France lost the final against Croatia.",
        "Every model is fooled, and the one with names masked most of all: it sees that every name matches.",
    ),
    Example(
        "A shortcut that masking leaves: negation",
        "Ada Lovelace was not only a mathematician.",
        "Ada Lovelace was an English mathematician and writer.",
        "The evidence supports this claim. But in training, “not” and “only” lean to “refutes”, and no masking hides them.",
    ),
    Example(
        "A shortcut that masking leaves: overlap",
        "Spain beat Germany.",
        "Germany beat Spain.",
        "The words all match, and these networks ignore their order, so all three say supports.",
    ),
]
