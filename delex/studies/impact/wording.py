"""What the Resource impact page says: the titles of resources, each tab's answer and tables, and the methods."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from delex.display.estimates import p_text
from delex.display.text import counted, joined
from delex.studies.impact.content import Content
from delex.studies.impact.differential import Contribution, Normalization
from delex.studies.impact.edits import EditOperation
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
_STEPS = {
    "align": "keep a matched word",
    "substitute": "replace a word",
    "delete": "drop a word",
    "insert": "add a word",
    "move": "add a matched word that was out of order",
    "opposite": "pay for an opposite",
}
RID = "Resource Impact Differential (RID)"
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
        f"The {RID} was proposed by {IMPACT_PAPER}. We leave out small words such as "
        f"“the”, count a resource's matches, and divide them by {NORMALIZATIONS[normalization]}. The RID is that rate "
        "in the pairs with the chosen label, minus the rate in all other pairs, multiplied by 10,000. A resource "
        "separates the labels clearly if the 95% interval of its RID does not include zero. The p-value is how often "
        "chance alone would give an RID so far from zero."
    )


def rid_key(positive: str) -> str:
    """The one sentence that says what a RID is, for the top of a tab that shows some."""
    return (
        f"The {RID} measures how much more a resource matches in the “{positive}” pairs than in the others."
    )


def ranking_answer(record: dict[str, Any], positive: str) -> str:
    """One sentence on the resource that best separates the pairs labelled `positive` from the others."""
    pairs = f"the “{positive}” pairs from the others"
    if all(row["low"] is None for row in record["rows"]):
        return f"There are too few different pairs to tell whether any resource separates {pairs}."
    if above := _clear(record, 1):
        return f"{above[0]} clearly separates {pairs}{', and does so best' if above[1:] else ''}."
    if below := _clear(record, -1):
        return f"{below[0]} separates {pairs} only the wrong way round: its RID is negative."
    return f"None of these resources clearly separates {pairs}."


def ranking_details(record: dict[str, Any], positive: str) -> str:
    """Sentences on which RIDs are clearly above zero and which below, or "" if none is either."""
    return " ".join(
        f"The RID is clearly {word} for {joined(titles)}, so the “{positive}” pairs score {amount}."
        for sign, word, amount in ((1, "positive", "higher"), (-1, "negative", "lower"))
        if (titles := _clear(record, sign))
    )


def _clear(record: dict[str, Any], sign: int) -> list[str]:
    """The titles of the resources whose whole interval has this sign, the furthest from zero first."""
    rows = [
        row for row in record["rows"] if has_interval(row) and min(sign * row["low"], sign * row["high"]) > 0
    ]
    return [f"“{resource_title(row['resource'])}”" for row in sorted(rows, key=lambda row: -abs(row["rid"]))]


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
    opposites = f", and an opposite for {len(opposed)}" if opposed else ""
    return (
        f"“{resource_title(resource)}” finds a match in the evidence for {len(matched) or 'none'} of the claim's "
        f"{counted(len(pair.claim), 'main word')}{opposites}."
    )


def published_answer(figures: Figures) -> str:
    """On how many corpora the resource with the highest RID is the same for us as in the paper."""
    agreed = []
    for title, record in figures.items():
        ours, rids = max(record["rows"], key=lambda row: row["rid"])["resource"], EXPERIMENTS[title].rids
        if ours == PAPER_RESOURCES[rids.index(max(rids))]:
            agreed.append(f"“{resource_title(ours)}”")
    which = "all" if len(agreed) == len(figures) else str(len(agreed) or "none")
    first = f": {joined(dict.fromkeys(agreed))}" if agreed else ""
    return f"We repeated their study on {len(figures)} corpora, and on {which} of them the same resource comes first{first}."


def correlations(record: dict[str, Any]) -> str:
    """How closely the resources' RIDs follow the scores of their classifiers."""
    said = f"Across the resources, {_correlated(record['pearson'], record['coverage_pearson'])}."
    if any("lemmas" in row["resource"].split("+") for row in record["rows"]):
        rest = _correlated(record["pearson_without_lemmas"], record["coverage_pearson_without_lemmas"])
        said += f" Without “{resource_title('lemmas')}” (lemmas), {rest}."
    return said


def _correlated(by_edits: float | None, by_coverage: float | None) -> str:
    by_classifier = {"edit distance": by_edits, "coverage": by_coverage}
    known = [f"{r:.2f} by {name}" for name, r in by_classifier.items() if r is not None]
    if not known:
        return "the scores or the RIDs are all the same, so they have no correlation"
    same = "".join(
        f", while the scores by {name} are all the same" for name, r in by_classifier.items() if r is None
    )
    return f"the correlation (Pearson's r) between RID and score is {joined(known)}{same}"


def table(record: dict[str, Any], measure: str = "score") -> pd.DataFrame:
    """A row for each resource of a `record`, the highest RID first. `measure` is what the scores are."""
    rows = pd.DataFrame(
        {
            "resource": row["resource"],
            "RID": row["rid"],
            "95% interval": f"{row['low']:.1f} to {row['high']:.1f}" if has_interval(row) else "",
            "p-value": p_text(row["p"]).lstrip("p ="),
            f"{measure} by edit distance": round(row["score"], 3),
            f"{measure} by coverage": round(row["coverage_score"], 3),
        }
        for row in record["rows"]
    )
    return rows.sort_values("RID", ascending=False, kind="stable").round({"RID": 1})


def titled(resources: pd.DataFrame) -> pd.DataFrame:
    """A table of resources as a page shows it, with their titles in place of the names that commands take."""
    return resources.assign(resource=resources["resource"].map(resource_title))


def contributions_table(parts: Sequence[Contribution], positive: str) -> pd.DataFrame:
    """A row for each pair of words. `positive` is the label that is set against the others."""
    columns = [
        "word in the evidence",
        "word in the claim",
        "adds to the RID",
        f"“{positive}” pairs",
        "other pairs",
    ]
    return pd.DataFrame(parts).drop(columns="rows").round(2).set_axis(columns, axis="columns")


def script_table(script: Sequence[EditOperation]) -> pd.DataFrame:
    """A row for each step that turns the evidence into the claim."""
    steps = [(_STEPS[edit.operation], *edit[1:]) for edit in script]
    return pd.DataFrame(steps, columns=["step", "in the evidence", "in the claim", "cost"])


def beside_paper(title: str, record: dict[str, Any]) -> pd.DataFrame:
    """The `table` of one of EXPERIMENTS, with each published figure after ours."""
    paper, rows = EXPERIMENTS[title], table(record, "our score").rename(columns={"RID": "our RID"})
    # The published figures are in the order of the record, which the rows keep as their index.
    rows.insert(4, "their RID", pd.Series(paper.rids))
    return rows.assign(**{"their score": pd.Series(paper.scores)})


def overlap_table(figures: Figures) -> pd.DataFrame:
    """For each corpus and label, the percentage of a claim's words that its evidence has."""
    rows = []
    for title, paper in EXPERIMENTS.items():
        ours = figures.get(title, {}).get("overlap", {})
        rows += [(title, label, ours.get(label), paper.overlap.get(label)) for label in ours or paper.overlap]
    return pd.DataFrame(rows, columns=["corpus", "label", "ours", "published"])
