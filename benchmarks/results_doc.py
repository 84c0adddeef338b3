"""Refill the marked blocks of docs/results.md and the README, and redraw their chart, from the shipped figures."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from delex import paths
from delex.display.charts import Chart
from delex.display.estimates import points, share_text
from delex.display.exports import to_markdown
from delex.display.figures import to_svg
from delex.guides.results.charts import scores_by_step
from delex.masking.policy import PSEUDONYMS
from delex.shipped.figures import read_figures
from delex.shipped.scores import Results
from delex.statistics import Estimate
from delex.studies.ablation.wording import area, area_text
from delex.studies.impact import wording as impact_wording
from delex.studies.impact.published import EXPERIMENTS
from delex.studies.swaps.swap_test import FlipRate
from delex.studies.swaps.wording import skipped_text
from rebuild.experiments import pseudonym_study
from rebuild.results import conclusions, masking_costs, masking_gain, remedy_tables, score_tables

FILES = paths.ROOT / "docs" / "results.md", paths.ROOT / "README.md"
IMAGES = paths.ROOT / "docs" / "images"


def results() -> Results:
    return Results(read_figures("scores"))


def tables(by_title: Mapping[str, pd.DataFrame]) -> str:
    return "\n".join(to_markdown(table, f"{title}:") for title, table in by_title.items())


def reading() -> str:
    both_ways = (
        f"**{conclusions.whether_the_gain_appears(results())}** {conclusions.paper_conclusion(results())}"
    )
    return "".join(f"- {line}\n" for line in (both_ways, *conclusions.conclusions()))


def charts() -> dict[str, Chart]:
    """The charts of the manual, by the name of their file."""
    return {
        "masking-costs": masking_costs.chart(pseudonym_study.accuracies(), read_figures("family-swaps")),
        "masking-gain": scores_by_step(
            masking_gain.chart_points(read_figures("masking-gain")), masking_gain.TITLE
        ),
    }


def gain() -> str:
    figures = read_figures("masking-gain")
    return f"**{masking_gain.lead(figures)}** {masking_gain.reading(figures)}\n"


def steps() -> str:
    figures = read_figures("masking-gain")
    return f"{masking_gain.MEANINGS}\n\n{tables({masking_gain.TITLE: masking_gain.table(figures)})}"


def encoder_seeds() -> str:
    return f"{conclusions.encoder_conclusion(results())} The Results page has each run.\n"


def paper() -> str:
    table = pd.concat(score_tables.paper_tables(results()).values()).dropna(
        subset=["ours: runs", "paper: gain"]
    )
    by_title = {
        "The paper's Tables 2 to 4 beside ours, in percent": table.drop(
            columns=["ours: result", "ours: pairs"]
        )
    }
    return f"{conclusions.whether_the_gain_appears(results())}\n\n{tables(by_title)}"


def faithfulness() -> str:
    figures = [read_figures(name) for name in ("faithfulness", "encoder-faithfulness")]
    models = {name: found for each in figures for name, found in each["models"].items()}
    rows = [
        {"model": name}
        | {method: "{:.2f} ({:.2f} to {:.2f})".format(*fall) for method, fall in found["falls"].items()}
        | {"gradients that did not converge": found["unconverged"]}
        for name, found in models.items()
    ]
    corpora = (each["corpus"] for each in figures)
    title = "Mean fall in probability, for DA on {}, and for the encoder on {}".format(*corpora)
    return f"{faithfulness_conclusion(models)}\n\n{tables({title: pd.DataFrame(rows)})}"


def faithfulness_conclusion(models: Mapping[str, Any]) -> str:
    def beats(method: str, other: str) -> str:
        count = sum(each["falls"][method][1] > each["falls"][other][2] for each in models.values())
        return f"{count} of {len(models)}"

    return (
        f"Occlusion is clearly more faithful than integrated gradients for {beats('occlusion', 'integrated-gradients')} "
        f"models, integrated gradients than attention for {beats('integrated-gradients', 'attention')}, and attention "
        f"than random deletion for {beats('attention', 'random')}."
    )


def swaps() -> str:
    figures = read_figures("family-swaps")
    rates = list(map(FlipRate.of, figures["rates"]))
    table = pd.DataFrame(
        {
            "model": both.model,
            "both sides": f"{share_text(both.share)} of {both.swaps:,}",
            "harmless edits": share_text(both.control),
            "excess in points": points(both.excess),
            "claim alone": f"{share_text(claim.share)} of {claim.swaps:,}",
        }
        for both, claim in zip(rates[::2], rates[1::2], strict=True)
        if both.share and both.control and both.excess and claim.share
    )
    title = f"Verdicts that change, with 95% intervals, on {figures['corpus']}"
    return (
        f"{tables({title: table})}\nIn that sample, {skipped_text(Counter(figures['skipped']), 'person')}.\n"
    )


def without_evidence() -> str:
    figures = read_figures("without-evidence")
    rows, signs = [], Counter[str]()
    for name, stored in figures["models"].items():
        found = {measure: Estimate(*each) for measure, each in stored.items() if measure != "claims"}
        signs.update(measure for measure, each in found.items() if each.sign > 0)
        rows.append(
            {
                "model": name,
                "claims": stored["claims"],
                "own evidence": f"{area(found['own']).value:.2f}",
                "unrelated evidence": f"{area(found['real']).value:.2f}",
                "wording": area_text(found["wording"], "+"),
                "names": area_text(found["names"], "+"),
                "says supports or refutes": share_text(found["decided"], 0),
            }
        )
    title = f"Areas under the ROC curve, with 95% intervals, on {figures['corpus']}"
    return (
        f"Of these {len(rows)} models, {signs['wording'] or 'none'} clearly tell true claims from false ones by their "
        f"wording, and {signs['names'] or 'none'} by a memory of their names.\n\n{tables({title: pd.DataFrame(rows)})}"
    )


def error_causes() -> str:
    return conclusions.causes_conclusion(read_figures("causes")) + "\n"


def pseudonyms() -> str:
    accuracies = pseudonym_study.accuracies()
    (dev,) = (
        each.gain
        for each in accuracies
        if (each.split, each.corpus, each.masking) == ("dev", pseudonym_study.BOTH, PSEUDONYMS.name)
    )
    return (
        f"{masking_costs.reading(accuracies, read_figures('family-swaps'))} Those are test pairs. On the dev pairs, where "
        f"the invented words were chosen, pseudonyms change it by {points(dev)}.\n"
    )


def remedies() -> str:
    figures = read_figures("remedies")
    return "".join(f"- {line}\n" for line in remedy_tables.remedy_conclusions(figures))


def impact() -> str:
    rows, caveats = [], []
    for title, found in read_figures("impact").items():
        theirs = EXPERIMENTS[title]
        lemmas = impact_wording.beside_paper(title, found).set_index("resource").loc["lemmas"]
        columns = "our RID", "their RID", "our score by edit distance", "their score"
        rows.append({"corpus": title, **lemmas[list(columns)]})
        caveats += [f"\n{theirs.caveat}\n"] * bool(theirs.caveat)
    return "".join([tables({"The figures are for lemmas": pd.DataFrame(rows)}), *caveats])


BLOCKS: dict[str, Callable[[], str]] = {
    "reading": reading,
    "gain": gain,
    "steps": steps,
    "swaps": swaps,
    "without_evidence": without_evidence,
    "causes": error_causes,
    "pseudonyms": pseudonyms,
    "remedies": remedies,
    "encoder_seeds": encoder_seeds,
    "paper": paper,
    "faithfulness": faithfulness,
    "impact": impact,
}


def filled(text: str) -> str:
    block = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- /\2 -->)", re.S)
    return block.sub(lambda found: found[1] + BLOCKS[found[2]]() + found[3], text)


if __name__ == "__main__":
    for name, drawn in charts().items():  # on a white ground, so that a dark page can show them
        sized = drawn.properties(background="white", width=520, height=320, padding=16)
        (IMAGES / f"{name}.svg").write_text(to_svg(sized), "utf-8")
    for file in FILES:
        file.write_text(filled(file.read_text("utf-8")), "utf-8")
