"""Terms' leans as tables, sentences and records."""

import re
from typing import Any

import numpy as np
import pandas as pd

from delex.corpora.corpus import corpus_title
from delex.display.estimates import q_text, share_interval_text, share_text
from delex.display.text import counted, shortened
from delex.statistics import Estimate, ends, leaning_labels, share_interval
from delex.studies.bias.cells import TEXTS
from delex.studies.bias.ledger import Shortcuts
from delex.studies.bias.sources import LabelSource, Leaks
from delex.studies.bias.training_counts import EntityCounts
from delex.terms.bias_significance import MIN_CLAIMS, telling_length
from delex.terms.counts import EFFECTIVE_SIZE, Counts
from delex.terms.extraction import OVERLAPS
from delex.vocabulary import masking_title, tag_type_meaning

BEYOND_CHANCE, WEIGHT, FALSE_DISCOVERY_RATE = "more than chance?", "weight of lean", "false discovery rate"
MEANING, CLAIMS = "stands for", "different claims"
LEAN, FOUND_IN = "leans to (95% interval)", "found in"
MAIN_COLUMNS = "term", FOUND_IN, LEAN, "pairs", BEYOND_CHANCE  # those that fit beside a chart

OVERLAP_PHRASES = {
    overlap: f"whose evidence has {share} of the claim's tags"
    for overlap, share in zip(OVERLAPS, ("none", "only some", "all"), strict=True)
}
_SIDE_MEANINGS = {"c": ", which the claim mentions", "e": ", which only the evidence mentions", "": ""}
_GIVEAWAY = 0.1  # how far a share's interval must lie above the prior, for stronger words than "leans"


def lean_shares(rows: pd.DataFrame) -> list[Estimate]:
    """The share of each ranked term's pairs that have the label which it leans to."""
    return list(map(Estimate, rows["share"], *share_interval(rows["share"], rows[EFFECTIVE_SIZE])))


def is_strong(row: pd.DataFrame) -> bool:
    """Whether one ranked term leans far. A common word such as "is" can lean beyond chance, but hardly at all."""
    (share,) = lean_shares(row)
    return bool((share.low or 0) - row["prior"].iloc[0] >= _GIVEAWAY)


def sentence(row: pd.Series, where: str) -> str:
    """One ranked term's lean, in plain sentences. `where` is the side that was counted, such as "in the claim"."""
    chance = "That is more than chance would explain." if row["significant"] else "That could be chance."
    if np.isnan(row["q"]):
        chance = "It is too rare to test."
    if row["by_length"]:
        chance = f"But so are {row['length_share']:.0%} of all claims of the same lengths, so length can explain it."
    place = "This is so in" if "overlap" in row["kind"] else f"It is {where} of"
    said = (
        f"{place} {counted(row['pairs'], 'pair')}. Of those, "
        f"{row['share']:.0%} are labelled “{row['lean']}”, against {row['prior']:.0%} of all pairs. {chance}"
    )
    meaning = term_meaning(row["kind"], row["term"])
    return f"This stands for {meaning}. {said}" if meaning else said


def term_meaning(kind: str, text: str) -> str:
    """What a tag, a supersense or a pattern of tags stands for. It is empty for a name, word or phrase."""
    if "overlap" in kind:
        return f"a pair {OVERLAP_PHRASES[text]}"
    if kind == "supersense":
        return tag_type_meaning(text)
    if "tag" in kind and (parts := re.fullmatch(r"(.+)-([ce]?)\d*", text)):
        return tag_type_meaning(parts[1]) + _SIDE_MEANINGS[parts[2]]
    return ""


def length_sentence(counts: Counts) -> str:
    """Sentences on how the claim's length leans to a label, or "" if it does not do so beyond chance."""
    if (telling := telling_length(counts)) is None:
        return ""
    row, (share,) = telling.iloc[0], lean_shares(telling)
    verb = "gives the label away" if is_strong(telling) else "leans to a label"
    return (
        f"The claim's length {verb}: of the {row['pairs']:,} pairs whose claim has {row['term']}, "
        f"{share_text(share, 0)} are “{row['lean']}”, against {row['prior']:.0%} of all pairs. So a term of the "
        "claim counts as leaning only if it also does so among claims of the same length."
    )


def lean_sentence(counts: Counts, seen: EntityCounts) -> str:
    """A sentence on the label that an entity leans to, compared with that label's share of all pairs."""
    if not (total := sum(seen.pairs.values())):
        return f"No pair in {corpus_title(counts.corpus)} names “{seen.entity}”. Try it as an encyclopedia would write it."
    if total < MIN_CLAIMS:
        return f"“{seen.entity}” is in too few pairs to tell whether it leans to a label: {total}."
    shares, prior = np.array(list(seen.pairs.values())) / total, np.array(list(counts.prior.values()))
    label = list(seen.pairs)[leaning_labels(shares, prior)]
    return (
        f"Of the {total:,} pairs that name “{seen.entity}”, {seen.pairs[label] / total:.0%} are “{label}”, "
        f"against {counts.prior[label]:.0%} of all pairs."
    )


def shown(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Ranked terms as a table for people to read. The first row has the labels of all pairs."""
    by_label = np.vstack([list(counts.totals.values()), counts.by_label(rows)])
    intervals = (
        f"{share.value:.0%} {lean} ({share_interval_text(share, 0)})"
        for lean, share in zip(rows["lean"], lean_shares(rows), strict=True)
    )
    meanings = list(map(term_meaning, rows["kind"], rows["term"]))
    return pd.DataFrame(
        {
            "term": ["(all pairs)", *rows["term"]],
            **({MEANING: ["", *meanings]} if any(meanings) else {}),
            LEAN: ["", *intervals],
            BEYOND_CHANCE: ["", *map(_beyond_chance, rows["q"], rows["significant"], rows["by_length"])],
            "pairs": by_label.sum(1),
            **{
                f"“{label}” pairs": [f"{row[place] / row.sum():.1%} ({row[place]:,})" for row in by_label]
                for place, label in enumerate(counts.totals)
            },
            CLAIMS: pd.array([None, *rows["claims"]], "Int64"),
            WEIGHT: [None, *(1e4 * rows["lmi"]).round(1)],
            FALSE_DISCOVERY_RATE: ["", *("" if np.isnan(q) else q_text(q) for q in rows["q"])],
        }
    )


def fields(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Ranked terms as a table for programs to read. `counts` holds each term's pairs by label."""
    low, high = share_interval(rows["share"], rows[EFFECTIVE_SIZE])
    listed = rows.assign(
        kind=rows["kind"].astype(str).str.removeprefix("ss "),
        counts=[dict(zip(counts.totals, row, strict=True)) for row in counts.by_label(rows).tolist()],
        low=low,
        high=high,
    )
    names = "term kind pairs claims counts lean share low high lmi p q significant by_length".split()
    return listed[names].reset_index(drop=True)


def record(counts: Counts, rows: pd.DataFrame) -> dict[str, Any]:
    """Ranked terms as the record that `delex bias --json` prints."""
    listed = fields(counts, rows)
    listed["q"] = listed["q"].astype(object).where(listed["q"].notna(), None)
    telling = telling_length(counts)
    length = (
        None if telling is None else fields(counts, telling).drop(columns="by_length").to_dict("records")[0]
    )
    return {
        "corpus": counts.corpus,
        "prior": counts.prior,
        "length": length,
        "rows": listed.to_dict("records"),
    }


def source_title(source: LabelSource) -> str:
    """What a source is called in a sentence, such as "the claim" or "the column “speaker”"."""
    return f"the {source.name}" if source.name in TEXTS else f"the column “{shortened(source.name)}”"


def sources_table(leaks: Leaks) -> pd.DataFrame:
    """How well each source alone tells the label, for people to read."""
    verdicts = {True: "yes", False: "not shown to"}
    rows = [
        (name, share_text(score.accuracy, 0), f"{score.chance:.0%}", verdicts[score.is_clear])
        for name, score, _ in leaks.sources
        if score
    ]
    columns = ["read alone", "balanced accuracy (95% interval)", "guessing", "gives the label away?"]
    return pd.DataFrame(rows, columns=columns)


def leak_terms(leaks: Leaks) -> list[tuple[LabelSource, pd.DataFrame]]:
    """Each term behind a leak, as one ranked row with its source.

    The clear ones come first, and among those the strong ones. Otherwise they keep the order of their sources.
    """
    terms = [(each, each.terms.iloc[[place]]) for each in leaks.sources for place in range(len(each.terms))]
    return sorted(terms, key=lambda term: (not term[1]["significant"].iloc[0], not is_strong(term[1])))


def leak_terms_table(leaks: Leaks) -> pd.DataFrame:
    """The rows of `leak_terms` for people to read, with the main columns first."""
    rows = [shown(each.counts, row)[1:].assign(**{FOUND_IN: each.name}) for each, row in leak_terms(leaks)]
    table = pd.concat(rows, ignore_index=True) if rows else pd.DataFrame(columns=MAIN_COLUMNS)
    return table[[*MAIN_COLUMNS, *table.columns.drop(list(MAIN_COLUMNS))]]


def sources_record(leaks: Leaks) -> list[dict[str, Any]]:
    """The sources as `delex bias --json` prints them."""
    return [
        {
            "source": each.name,
            "score": ends(each.score and each.score.accuracy),
            "chance": each.score and each.score.chance,
            "leaks": each.leaks,
            "pairs": sum(each.counts.totals.values()),
            "terms": fields(each.counts, each.terms).to_dict("records"),
        }
        for each in leaks.sources
    ]


def shortcuts_table(shortcuts: Shortcuts, chance: float) -> pd.DataFrame:
    """How far each shortcut gets under each masking, in percent, beside the `chance` of guessing."""
    maskings = dict.fromkeys(masking for scores in shortcuts.values() for masking in scores)
    rows = [
        {"the classifier sees": seen, "guessing": round(100 * chance, 1)}
        | {masking_title(m): round(100 * scores[m], 1) if m in scores else None for m in maskings}
        for seen, scores in shortcuts.items()
    ]
    return pd.DataFrame(rows)


def _beyond_chance(q: float, is_significant: bool, by_length: bool) -> str:
    if np.isnan(q):
        return "too rare to test"
    return "only by length" if by_length else "yes" if is_significant else "no"
