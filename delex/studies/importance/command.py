"""`delex explain` and `delex importance`: token importance for each pair, and summed over a file."""

from typing import Annotated, Literal

from typer import Option

from delex.progress import warn
from delex.terminal.options import File, Json, ModelName, Processes, ReadFlags, working

MethodName = Literal["attention", "integrated-gradients", "occlusion"]


def explain(
    reading: ReadFlags,
    file: File,
    model: ModelName,
    method: Annotated[
        MethodName | None, Option(help="Default: integrated gradients, or else occlusion.")
    ] = None,
    target: Annotated[str | None, Option(help="The label to explain. Default: the predicted one.")] = None,
    processes: Processes = None,
) -> None:
    """Print each token's importance for each pair, as JSON Lines."""
    from delex.corpora.io.writers import json_text
    from delex.corpora.pairs import texts_of
    from delex.display.conditions import cautions
    from delex.language.bulk import each_pair
    from delex.nli.loading import load_model
    from delex.scoring.conditions import Conditions
    from delex.studies.importance.api import explanation_of
    from delex.studies.importance.corpus_importance import explaining

    loaded, corpus = load_model(model), reading.load(file, keep_swaps=True)
    with working(processes) as work, explaining(loaded, corpus, work):
        pairs = each_pair(texts_of(corpus.pairs), work, "Explaining", [loaded.policy.recognizer])
        is_cut = []
        for id_, tokenized in zip(corpus.ids, map(loaded.tokenize, pairs), strict=True):
            print(json_text({"id": id_} | explanation_of(loaded, tokenized, method, target).record()))
            is_cut.append(bool(tokenized.cuts))
    warn(cautions(Conditions.of(corpus, loaded, is_cut)))


def importance(
    reading: ReadFlags,
    file: File,
    model: ModelName,
    method: Annotated[MethodName | None, Option(help="Default: the model's quickest.")] = None,
    terms: Annotated[int, Option(min=1, help="List so many terms.")] = 15,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Sum a model's token importance over a file: names, tags, negation, other words, and the top terms."""
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.nli.loading import load_model
    from delex.studies.importance.corpus_importance import corpus_importance

    loaded, corpus = load_model(model), reading.load(file)
    method = method or loaded.methods[0]
    with working(processes) as work:
        found = corpus_importance(loaded, corpus, method, work, terms)
    warn(conditions.cautions(found.conditions))
    if as_json:
        top = [
            {"term": term, "importance": percent / 100} for term, percent in found.terms.to_numpy().tolist()
        ]
        about: dict[str, object] = {"corpus": corpus.name, "model": loaded.name, "method": method}
        about["conditions"] = conditions.record(found.conditions)
        print(json_text(about | {"kinds": found.kinds.to_dict("records"), "terms": top}))
        return
    print(f"{loaded.name} by {method}, on {corpus.title}")
    print(found.kinds.to_string(index=False, float_format="{:.1%}".format), end="\n\n")
    print(found.terms.to_string(index=False), end="\n\n")
    print(*conditions.description(found.conditions), sep="\n")


COMMANDS = (explain, importance)
