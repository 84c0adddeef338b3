"""The settings of the masking dial in words: what each masks, and what it does to a corpus and to a model."""

from collections.abc import Mapping
from itertools import compress

import pandas as pd

from delex.display.text import counted, joined
from delex.guides.dial.masking_sweep import CONTROL, FLIPS
from delex.guides.dial.policy_effects import PolicyEffects
from delex.masking.policy import NAME_TYPES, Policy
from delex.shipped.recipes import SWEEP_ROWS

# What each stop of the dial masks, by its name in a link.
STOP_TITLES = {
    "nothing": "Nothing",
    "pseudonyms": "All names, as pseudonyms",
    "people": "People's names",
    "names": "All names",
    "OA-NER": "Names, dates and numbers (OA-NER)",
    "no types": "OA-NER, with tags that hide the kind of thing",
    "no numbers": "OA-NER, with tags that are not numbered",
    "hypernyms": "OA-NER, with broader words for nouns and verbs",
    "OA-NER+SS": "Names and words (OA-NER+SS)",
}
# The same, short enough to stand on the dial and in a chart.
STOP_LABELS = STOP_TITLES | {
    "pseudonyms": "Pseudonyms",
    "OA-NER": "OA-NER",
    "no types": "Tags without kinds",
    "no numbers": "Unnumbered tags",
    "hypernyms": "Broader words",
    "OA-NER+SS": "OA-NER+SS",
}
ENTITY_TITLES = {
    "person": "people",
    "location": "places",
    "organization": "organizations",
    "misc": "other names",
    "date": "dates",
    "time": "times",
    "number": "numbers",
    "ordinal": "ranks",
    "money": "sums of money",
    "percent": "percentages",
}
# What a tag can show, by its name in a link.
TAG_PARTS = {
    "type": "the kind of thing",
    "side": "whether the claim mentions it",
    "number": "a number that tells it from others",
}
# The measures that are plotted against accuracy on FEVER, each with the title of its axis.
AXES = {
    "FNC-1 score": "Score on FNC-1, % (higher is better)",
    FLIPS: "Verdicts that a new name flips, % (lower is better)",
}
# By whether a setting removes a lean, and whether it creates one or makes pairs identical.
_READINGS = {
    (True, True): "A trade-off",
    (True, False): "A gain",
    (False, True): "A loss",
    (False, False): "No gain or loss",
}
EFFECTS_METHOD = (
    "We mask every pair of the corpus with this setting. Two pairs are made identical if they had different texts and "
    "have different labels, but read the same once masked. Words are counted without regard to letter case."
)
TRADE_OFF_METHOD = (
    f"For each setting we trained DA, a tiny network, on the same {SWEEP_ROWS:,} pairs of FEVER train. Each was "
    "trained only once, so a small gap between two settings could be chance.",
    "Accuracy on FEVER test shows how well a model does on text like that of its training. The score on FNC-1 test "
    "shows how well it does on a corpus that it never saw. For the flips, we replace a name in both the claim and the "
    "evidence, which should leave the verdict as it was, and count how often the verdict changes. The table sets "
    "that beside harmless edits of the same pairs, which touch no name.",
)


def shown_by_tags(policy: Policy) -> list[str]:
    """Those of TAG_PARTS that a policy's tags show."""
    is_kept = policy.keeps_type, policy.keeps_side, policy.keeps_number
    return list(compress(TAG_PARTS, is_kept))


def description(policy: Policy) -> str:
    """What a policy masks, in a few whole sentences."""
    if policy.masks_nothing:
        return "This setting masks nothing."
    things = [ENTITY_TITLES[type_] for type_ in policy.entity_types]
    if policy.terms.medical:
        things += "diseases", "drugs", "body parts"
    if policy.terms.own:
        things.append("your own terms")
    said = [f"This setting masks {joined(things)}."] if things else []
    if policy.pseudonyms and not set(NAME_TYPES).isdisjoint(policy.entity_types):
        said.append("Names become pseudonyms, which are invented names.")
    if policy.lift == "hypernym":
        said.append(
            "Nouns and verbs become tags that are named after a broader word, as “animal” is for “dog”."
        )
    if policy.lift == "supersense":
        said.append(
            "Nouns and verbs become tags that are named after a broad class, such as “motion” or “food”."
        )
    lost = [title for part, title in TAG_PARTS.items() if part not in shown_by_tags(policy)]
    if lost and policy.writes_tags:
        said.append(f"A tag does not show {', or '.join(lost)}.")
    return " ".join(said)


def setting_answer(
    corpus: str, before: PolicyEffects, after: PolicyEffects, fates: Mapping[str, pd.DataFrame]
) -> str:
    """One sentence that weighs what a setting takes away from a corpus against what that costs.

    Args:
        corpus: The title of the pairs.
        before: The effects of masking nothing.
        after: The effects of this setting.
        fates: What `ledger` returns for it. It is empty for a corpus without labels.
    """
    if not fates:
        return (
            f"In {corpus}, this setting leaves {after.vocabulary:,} different words and tags, where the unmasked "
            f"text has {before.vocabulary:,}."
        )
    removed, created = len(fates["removed"]), len(fates["created"])
    identical = sum(map(len, after.collisions))
    leans = removed + len(fates["left"])
    buys = (
        f"removes {removed or 'none'} of the {counted(leans, 'lean')}" if leans else "has no lean to remove"
    )
    costs = [f"creates {counted(created, 'lean')}"] if created else []
    costs += [f"makes {identical:,} pairs with different labels read the same"] if identical else []
    reading = _READINGS[removed > 0, bool(costs)]
    cost = f", but {joined(costs)}" if costs else " and creates none"
    return f"{reading} on {corpus}: this setting {buys}{cost}."


def trade_off_answer(table: pd.DataFrame) -> str:
    """One sentence on whether a setting did best in all three measures. `table` is what `trade_offs` returns."""
    winners = _winners(table)
    if always := [stop for stop in winners[0] if all(stop in each for each in winners)]:
        return f"In these runs, {_quoted(always)} did best in all three measures."
    return "No setting was best at everything."


def trade_off_winners(table: pd.DataFrame) -> str:
    """A sentence on the settings that did best in each of the three measures."""
    home, abroad, steady = map(_quoted, _winners(table))
    return (
        f"In these runs {home} scored highest on FEVER, which the models were trained on, {abroad} on FNC-1, which "
        f"they never saw, and {steady} changed the fewest verdicts when a name was swapped."
    )


def _winners(table: pd.DataFrame) -> list[list[str]]:
    by_setting = table.set_index("setting")
    merits = by_setting["FEVER accuracy"], by_setting["FNC-1 score"], -by_setting[FLIPS]
    return [list(each.index[each == each.max()]) for each in merits]


def trade_off_table(table: pd.DataFrame) -> pd.DataFrame:
    """The table of `trade_offs`, formatted for people to read."""
    return pd.DataFrame(
        {
            "setting": table["setting"].map(STOP_LABELS),
            "what is masked": table["setting"].map(STOP_TITLES),
            "accuracy on FEVER": table["FEVER accuracy"],
            "score on FNC-1": table["FNC-1 score"],
            "verdicts that a new name flips": table[FLIPS],
            "that a harmless edit flips": table[CONTROL],
            "beaten by another?": table["best trade-off"].map({True: "no", False: "yes"}),
        }
    )


def _quoted(stops: list[str]) -> str:
    return joined(f"“{STOP_LABELS[stop]}”" for stop in stops)
