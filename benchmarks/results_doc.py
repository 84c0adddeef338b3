"""Refill the marked blocks of docs/results.md and the README from the figures that `delex reproduce` wrote."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

from delex import paths
from delex.analysis.impact import report
from delex.errors import DelexError
from delex.experiments.model_figures import FAMILIES
from delex.nli.persistence import read_card
from delex.render.exports import to_markdown
from delex.results import (
    encoder_tables,
    impact_tables,
    masking_sweep,
    open_questions,
    remedy_tables,
    result_tables,
)
from delex.results.conclusions import conclusions, encoder_conclusion, names_followed
from delex.results.figures import read_figures
from delex.results.recipes import RECIPES
from delex.results.scores import Results, percent

FILES = paths.ROOT / "docs" / "results.md", paths.ROOT / "README.md"


def results() -> Results:
    return Results(read_figures("scores"))


def tables(by_title: Mapping[str, pd.DataFrame]) -> str:
    return "\n".join(to_markdown(table, f"{title}:") for title, table in by_title.items())


def models() -> str:
    rows = [
        {"model": recipe.name, "trained on": f"{card.data.rows:,} pairs", "epoch": card.epoch}
        | {"dev accuracy": percent(card.scores["dev"]["accuracy"])}
        | {
            title: percent(card.scores["test"][measure]) if measure in card.scores["test"] else None
            for measure, title in (
                ("accuracy", "test accuracy"),
                ("macro_f1", "macro-F1"),
                ("fnc_score", "FNC score"),
            )
        }
        for recipe in RECIPES.values()
        if recipe.is_listed and not recipe.budget and (card := read_card(recipe.folder))
    ]
    return tables({"In percent. MNLI's test set is dev matched": pd.DataFrame(rows)})


def encoder() -> str:
    title = "One seed, in percent; FNC-1 in its own score, the rest by accuracy"
    return tables({title: encoder_tables.shipped_scores(results())})


def encoder_seeds() -> str:
    if not len(table := encoder_tables.seed_scores(results())):
        return "These runs are not shipped. `delex reproduce 'deberta-*-small*' scores` makes them.\n"
    return f"{encoder_conclusion(results())}\n\n{tables({'Seeds 0, 1 and 2, in percent': table})}"


def plain_pairs() -> str:
    cells = encoder_tables.plain_pairs(results())
    grid = cells.pivot_table("accuracy", "kind", "model", sort=False)[list(FAMILIES)]
    return tables({"Accuracy in percent. The Results page has every shipped model": grid.reset_index()})


def family_swaps() -> str:
    figures = read_figures("family-swaps")
    return f"{names_followed(figures)}\n\n{swaps('family-swaps')}"


def faithfulness(name: str) -> str:
    try:
        figures = read_figures(name)
    except DelexError:
        return f"These figures are not shipped. `delex reproduce {name}` makes them.\n"
    by_model = figures["models"].items()
    falls = {
        name: {method: "{:.3f} ({:.3f} to {:.3f})".format(*fall) for method, fall in each["falls"].items()}
        for name, each in by_model
    }
    agreements = pd.DataFrame({name: each["agreement"] for name, each in by_model}).round(2)
    missed = ", ".join(f"{each['unconverged']} for {name}" for name, each in by_model)
    shown = {
        f"Mean fall in probability, on {figures['corpus']}": pd.DataFrame(falls).reset_index(names="method"),
        "Rank agreement (Spearman)": agreements.reset_index(names="methods"),
    }
    return f"{tables(shown)}\nPairs where integrated gradients did not converge: {missed}.\n"


def swaps(name: str) -> str:
    figures = read_figures(name)
    rows = [
        {"model": rate["model"], "swapped on": rate["sides"], "swaps": f"{rate['swaps']:,}"}
        | {"verdict changes (95% interval)": "{rate:.1%} ({low:.1%} to {high:.1%})".format(**rate)}
        for rate in figures["rates"]
    ]
    return tables({f"People's names, on {figures['corpus']}": pd.DataFrame(rows)})


def answer(found: open_questions.Answer) -> str:
    return f"{found.reading}\n\n{tables({found.caption: found.table})}"


def remedies() -> str:
    figures = read_figures("remedies")
    lines = "".join(f"- {line}\n" for line in remedy_tables.remedy_conclusions(figures))
    return f"{lines}\n{tables({remedy_tables.remedy_caption(figures): remedy_tables.remedy_table(figures)})}"


def impact() -> str:
    figures = read_figures("impact")
    parts = [
        tables({f"{title}. {found['title']}": impact_tables.beside_paper(title, report.table(found))})
        + f"\n{report.correlations(found)} The paper has {impact_tables.EXPERIMENTS[title].pearson}.\n"
        for title, found in figures.items()
    ]
    overlap = {
        "Percent of a claim's content words that its evidence has": impact_tables.overlap_table(figures)
    }
    return "\n".join([*parts, tables(overlap)])


BLOCKS: dict[str, Callable[[], str]] = {
    "reading": lambda: "".join(f"- {line}\n" for line in conclusions(results())),
    "models": models,
    "paper": lambda: tables(result_tables.paper_tables(results())),
    "checks": lambda: tables(result_tables.checks(results())),
    "dial": lambda: tables({"In percent": masking_sweep.trade_offs().replace({True: "yes", False: ""})}),
    "tuning": lambda: tables({"Accuracy on dev splits, in percent": open_questions.tuning_table(results())}),
    "distillation": lambda: answer(open_questions.distillation(results())),
    "medical": lambda: answer(open_questions.medical_terms(results())),
    "encoder": encoder,
    "encoder_seeds": encoder_seeds,
    "plain_pairs": plain_pairs,
    "faithfulness": lambda: faithfulness("faithfulness"),
    "encoder_faithfulness": lambda: faithfulness("encoder-faithfulness"),
    "swaps": lambda: swaps("swaps"),
    "family_swaps": family_swaps,
    "remedies": remedies,
    "impact": impact,
}


def filled(text: str) -> str:
    block = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- /\2 -->)", re.S)
    return block.sub(lambda found: found[1] + BLOCKS[found[2]]() + found[3], text)


if __name__ == "__main__":
    for file in FILES:
        file.write_text(filled(file.read_text("utf-8")), "utf-8")
