"""Refill the marked blocks of docs/results.md and the README from the figures that `delex reproduce` wrote."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from delex import paths
from delex.render import causes, impact_tables
from delex.render.estimates import share_text
from delex.render.exports import to_markdown
from delex.render.results import masking_costs, remedy_tables, score_tables
from delex.render.results.conclusions import conclusions
from delex.render.swap_text import skipped_text
from delex.results import pseudonym_study
from delex.results.figures import read_figures
from delex.results.published_impact import EXPERIMENTS
from delex.results.scores import Results
from delex.statistics import Estimate

FILES = paths.ROOT / "docs" / "results.md", paths.ROOT / "README.md"


def results() -> Results:
    return Results(read_figures("scores"))


def tables(by_title: Mapping[str, pd.DataFrame]) -> str:
    return "\n".join(to_markdown(table, f"{title}:") for title, table in by_title.items())


def encoder() -> str:
    title = "One seed, in percent; FNC-1 in its own score, the rest by accuracy"
    return tables({title: score_tables.encoder_scores(results())})


def encoder_seeds() -> str:
    return tables({"Each seed, in percent": score_tables.seed_scores(results(), results().encoder_cells)})


def paper() -> str:
    table = pd.concat(score_tables.paper_tables(results()).values()).dropna(subset="lex")
    shown = table.drop(columns=["rows", "measure"]).dropna(subset="paper: gain")
    shown = shown[sorted(shown, key=lambda column: column.startswith("paper"))]
    title = "The paper's Tables 2 to 4, with the first seed unless said. In percent; FNC-1 in its own score"
    return tables({title: shown})


def faithfulness() -> str:
    figures = [read_figures(name) for name in ("faithfulness", "encoder-faithfulness")]
    models = {name: found for each in figures for name, found in each["models"].items()}
    rows = [
        {"model": name}
        | {method: "{:.2f} ({:.2f} to {:.2f})".format(*fall) for method, fall in found["falls"].items()}
        | {"gradients that did not converge": found["unconverged"]}
        for name, found in models.items()
    ]
    sizes = (each["corpus"].rpartition(", ")[2] for each in figures)
    title = "Mean fall in probability, on {} of FEVER dev for DA and {} for the encoder".format(*sizes)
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
    def rows(name: str) -> pd.DataFrame:
        rates = pd.DataFrame(read_figures(name)["rates"])
        rates["text"] = [
            f"{share_text(Estimate(r.rate, r.low, r.high))} of {r.swaps:,}" for r in rates.itertuples()
        ]
        return rates.pivot(index="model", columns="sides", values="text").reset_index()

    whole = rows("swaps").assign(model=lambda table: table["model"] + ", all of dev")
    table = pd.concat([rows("family-swaps"), whole]).set_axis(["model", "both sides", "claim alone"], axis=1)
    figures = read_figures("family-swaps")
    title = f"Verdicts that change, with 95% intervals, on {figures['corpus']}"
    return (
        f"{tables({title: table})}\nIn that sample, {skipped_text(Counter(figures['skipped']), 'person')}.\n"
    )


def error_causes() -> str:
    figures = read_figures("causes")
    title = f"Pairs by cause. {figures['near_ties']} were near ties, and a pair took {figures['passes_a_case']} passes"
    return f"{causes.shipped_sentence(figures)}\n\n{tables({title: causes.counts_table(figures['counts'])})}"


def pseudonyms() -> str:
    found = pseudonym_study.accuracies()
    by_title = {masking_costs.caption(split): masking_costs.table(found, split) for split in ("test", "dev")}
    return f"{masking_costs.reading(found, read_figures('family-swaps'))}\n\n{tables(by_title)}"


def remedies() -> str:
    figures = read_figures("remedies")
    lines = "".join(f"- {line}\n" for line in remedy_tables.remedy_conclusions(figures))
    return f"{lines}\n{tables({remedy_tables.remedy_caption(figures): remedy_tables.remedy_table(figures)})}"


def impact() -> str:
    rows, caveats = [], []
    for title, found in read_figures("impact").items():
        theirs = EXPERIMENTS[title]
        lemmas = impact_tables.beside_paper(title, found).set_index("resource").loc["lemmas"]
        columns = "RID", "paper's RID", "edit distance", "paper's score"
        reading = f"{impact_tables.correlations(found)} The paper has {theirs.pearson}."
        rows.append({"corpus": title, **lemmas[list(columns)], "all five resources": reading})
        caveats += [f"\n{theirs.caveat}\n"] * bool(theirs.caveat)
    return "".join([tables({"The figures are for lemmas": pd.DataFrame(rows)}), *caveats])


BLOCKS: dict[str, Callable[[], str]] = {
    "reading": lambda: "".join(f"- {line}\n" for line in conclusions(results())),
    "swaps": swaps,
    "causes": error_causes,
    "pseudonyms": pseudonyms,
    "remedies": remedies,
    "encoder": encoder,
    "encoder_seeds": encoder_seeds,
    "paper": paper,
    "faithfulness": faithfulness,
    "impact": impact,
}


def filled(text: str) -> str:
    block = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- /\2 -->)", re.S)
    return block.sub(lambda found: found[1] + BLOCKS[found[2]]() + found[3], text)


if __name__ == "__main__":
    for file in FILES:
        file.write_text(filled(file.read_text("utf-8")), "utf-8")
