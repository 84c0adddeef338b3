"""What the Resource impact page says: the titles of resources, each tab's answer, and the methods."""

from collections.abc import Iterable, Sequence
from typing import Any

from delex.display.text import counted, joined
from delex.studies.impact.content import Content
from delex.studies.impact.differential import Contribution, Normalization
from delex.studies.impact.published import EXPERIMENTS, Figures
from delex.studies.impact.resources import HYPERNYM_STEPS, OWN, PAPER_RESOURCES, WordLink
from delex.vocabulary import IMPACT_PAPER

# Each resource's title, and what it matches.
_RESOURCES = {
    "none": ("No resource", "nothing, and shows what a classifier can do without help"),
    "lemmas": ("Same word", "forms of one word (one lemma), such as “buy” and “bought”"),
    "synonyms": (
        "Synonyms",
        "words that the WordNet dictionary gives one meaning, such as “buy” and “purchase”",
    ),
    "hypernyms": (
        "Broader words",
        f"a word of the evidence with a broader one in the claim (a hypernym, up to {HYPERNYM_STEPS} steps up in "
        "WordNet), such as “poodle” and “dog”",
    ),
    "derivations": ("Related words", "words that derive from one another, such as “decide” and “decision”"),
    "antonyms": (
        "Opposites",
        "antonyms, such as “win” and “lose”, and each such match counts as minus one, so its RID is above zero where the label has fewer opposites",
    ),
    "entities": ("Same name", "words that name the same person, place or other thing"),
    "supersenses": ("Same class", "words of the same broad class (supersense), such as “bread” and “soup”"),
    OWN: ("Your word list", "the two words of each row in your file"),
}
NORMALIZATIONS: dict[Normalization, str] = {
    "product": "the claim's length times the evidence's",
    "sum": "the claim's length plus the evidence's",
    "max": "the length of the longer text",
}
CLASSIFIER_METHOD = (
    "To see whether the RID predicts anything, we give each resource to two simple classifiers. One goes by edit "
    "distance, which is the cost of turning the evidence into the claim when matched words are free. The other goes by "
    "coverage, which is the share of the claim's words that are matched. Both are scored on pairs that they were not "
    "fitted on, from 0 to 1. The score is accuracy if about half of the pairs have the chosen label. Otherwise it is "
    "F1, which is high only if a classifier finds most of those pairs and raises few false alarms."
)
SCRIPT_METHOD = (
    "The steps are the cheapest way to turn the evidence into the claim, and their total cost is the edit distance. "
    "Keeping a matched word is free, and adding a word costs 1. The other costs are those that separate the labels "
    "best in the current corpus."
)


def resource_title(name: str) -> str:
    """What pages call a resource, such as "Same word" for "lemmas". A combination is joined by +."""
    return " + ".join(_RESOURCES[part][0] for part in name.split("+"))


def has_interval(row: dict[str, Any]) -> bool:
    """Whether a row of a `record` has an interval to show. With no resource, the RID is zero by definition."""
    return row["low"] is not None and row["resource"] != "none"


def meanings(names: Iterable[str]) -> str:
    """A sentence for each of these resources, on what it matches."""
    parts = dict.fromkeys(part for name in names for part in name.split("+"))
    return " ".join("“{}” matches {}.".format(*_RESOURCES[part]) for part in parts)


def rid_method(normalization: Normalization) -> str:
    """How the RID is computed."""
    return (
        f"The Resource Impact Differential (RID) was proposed by {IMPACT_PAPER}. We leave out small words such as "
        f"“the”, count a resource's matches, and divide them by {NORMALIZATIONS[normalization]}. The RID is that rate "
        "in the pairs with the chosen label, minus the rate in all other pairs, multiplied by 10,000. A resource "
        "separates the labels clearly if the 95% interval of its RID does not include zero. The p-value is how often "
        "chance alone would give an RID so far from zero."
    )


def ranking_answer(found: dict[str, Any], positive: str) -> str:
    """One sentence on the resource that best separates the pairs labelled `positive` from the others. `found` is a `record`."""
    separates = f"the “{positive}” pairs from the others"
    if all(row["low"] is None for row in found["rows"]):
        return f"There are too few different pairs to tell whether any resource separates {separates}."
    above, below = _clear(found)
    if above:
        return f"{above[0]} clearly separates {separates}{', with the highest RID' if above[1:] else ''}."
    if below:
        return f"{below[0]} separates {separates} only the wrong way round: its RID is negative."
    return f"None of these resources clearly separates {separates}."


def ranking_details(found: dict[str, Any], positive: str) -> str:
    """Sentences on which RIDs are clearly above zero and which below, or "" if none is either."""
    readings = ("positive", "higher"), ("negative", "lower")
    return " ".join(
        f"The RID is clearly {sign} for {joined(titles)}, so the “{positive}” pairs score {amount} on "
        f"{'these' if titles[1:] else 'it'} than the other pairs do."
        for titles, (sign, amount) in zip(_clear(found), readings, strict=True)
        if titles
    )


def _clear(found: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The titles of the resources whose interval lies above zero, and of those below it, the furthest first."""
    rows = sorted((row for row in found["rows"] if row["low"] is not None), key=lambda row: -abs(row["rid"]))
    titled = [(f"“{resource_title(row['resource'])}”", row) for row in rows]
    return [title for title, row in titled if row["low"] > 0], [
        title for title, row in titled if row["high"] < 0
    ]


def word_pairs_answer(resource: str, parts: Sequence[Contribution], positive: str) -> str:
    """The match that counts most for a resource. `parts` are in order, the largest first."""
    if not parts:
        return f"“{resource_title(resource)}” matches no words in this corpus, so choose another resource."
    top = parts[0]
    return (
        f"For “{resource_title(resource)}”, the match that counts most is “{top.evidence}” in the evidence with "
        f"“{top.claim}” in the claim, which is in {counted(top.positive, 'pair')} labelled “{positive}” and "
        f"{counted(top.negative, 'other pair')}."
    )


def pair_answer(resource: str, pair: Content, links: Sequence[WordLink]) -> str:
    """How many of the claim's words a resource matches, and for how many it finds only an opposite."""
    matched = {link.claim for link in links if link.sign > 0}
    opposed = {link.claim for link in links} - matched
    return (
        f"“{resource_title(resource)}” finds a match in the evidence for {len(matched) or 'none'} of the claim's "
        f"{counted(len(pair.claim), 'main word')}"
        + f", and an opposite for {len(opposed)}" * bool(opposed)
        + "."
    )


def published_answer(figures: Figures) -> str:
    """On how many corpora the resource with the highest RID is the same for us as in the paper."""
    agreed = []
    for title, found in figures.items():
        ours, rids = max(found["rows"], key=lambda row: row["rid"])["resource"], EXPERIMENTS[title].rids
        if ours == PAPER_RESOURCES[rids.index(max(rids))]:
            agreed.append(f"“{resource_title(ours)}”")
    which = "all" if len(agreed) == len(figures) else str(len(agreed) or "none")
    return (
        f"We repeated their study on {len(figures)} corpora, and on {which} of them the same resource comes first"
        + f": {joined(dict.fromkeys(agreed))}" * bool(agreed)
        + "."
    )


def correlations(found: dict[str, Any]) -> str:
    """How closely the resources' RIDs follow the scores of their classifiers. `found` is a `record`."""
    said = f"Across the resources, {_correlated(found['pearson'], found['coverage_pearson'])}."
    if any("lemmas" in row["resource"].split("+") for row in found["rows"]):
        rest = _correlated(found["pearson_without_lemmas"], found["coverage_pearson_without_lemmas"])
        said += f" Without “{resource_title('lemmas')}” (lemmas), {rest}."
    return said


def correlations_beside_paper(title: str, found: dict[str, Any]) -> str:
    """The `correlations` of one of EXPERIMENTS, with the published one."""
    return f"{correlations(found)} {IMPACT_PAPER} report {EXPERIMENTS[title].pearson} for all the resources."


def _correlated(by_edits: float | None, by_coverage: float | None) -> str:
    by_classifier = {"edit distance": by_edits, "coverage": by_coverage}
    known = [f"{r:.2f} by {name}" for name, r in by_classifier.items() if r is not None]
    if not known:
        return "the scores or the RIDs are all the same, so they have no correlation"
    same = "".join(
        f", while the scores by {name} are all the same" for name, r in by_classifier.items() if r is None
    )
    return f"the correlation (Pearson's r) between RID and score is {joined(known)}{same}"
