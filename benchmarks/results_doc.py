"""Refill the marked blocks of docs/results.md and the README from the figures that `delex reproduce` wrote."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

from delex import paths
from delex.analysis.impact import report
from delex.nli.persistence import read_card
from delex.render.exports import to_markdown
from delex.results import dial, impact_tables, open_questions, result_tables
from delex.results.conclusions import conclusions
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
        if recipe.is_listed and (card := read_card(recipe.folder))
    ]
    return tables({"In percent. MNLI's test set is dev matched": pd.DataFrame(rows)})


def faithfulness() -> str:
    figures = read_figures("faithfulness")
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


def swaps() -> str:
    figures = read_figures("swaps")
    rows = [
        {"model": rate["model"], "swapped on": rate["sides"], "swaps": f"{rate['swaps']:,}"}
        | {"verdict changes (95% interval)": "{rate:.1%} ({low:.1%} to {high:.1%})".format(**rate)}
        for rate in figures["rates"]
    ]
    return tables({f"People's names, on {figures['corpus']}": pd.DataFrame(rows)})


def answer(found: open_questions.Answer) -> str:
    return f"{found.reading}\n\n{tables({found.caption: found.table})}"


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
    "dial": lambda: tables({"In percent": dial.trade_offs().replace({True: "yes", False: ""})}),
    "tuning": lambda: tables({"Accuracy on dev splits, in percent": open_questions.tuning_table(results())}),
    "distillation": lambda: answer(open_questions.distillation(results())),
    "medical": lambda: answer(open_questions.medical_terms(results())),
    "faithfulness": faithfulness,
    "swaps": swaps,
    "impact": impact,
}


def filled(text: str) -> str:
    block = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- /\2 -->)", re.S)
    return block.sub(lambda found: found[1] + BLOCKS[found[2]]() + found[3], text)


if __name__ == "__main__":
    for file in FILES:
        file.write_text(filled(file.read_text("utf-8")), "utf-8")
