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
    from delex.nli.attribution.importance import explain, usual_method
    from delex.nli.loading import load_model
    from delex.scoring.conditions import Conditions
    from delex.studies.importance.corpus_importance import explaining

    loaded, corpus = load_model(model), reading.load(file, keep_swaps=True)
    with working(processes) as work, explaining(loaded, corpus, work):
        pairs = each_pair(texts_of(corpus.pairs), work, "Explaining", [loaded.policy.recognizer])
        is_cut = []
        for id_, tokenized in zip(corpus.ids, map(loaded.tokenize, pairs), strict=True):
            scores = explain(loaded, tokenized, method or usual_method(loaded), target)
            print(json_text({"id": id_} | scores.record()))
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
        kinds, top, measured = corpus_importance(loaded, corpus, method, work, terms)
    warn(conditions.cautions(measured))
    if as_json:
        listed = [{"term": term, "importance": percent / 100} for term, percent in top.to_numpy().tolist()]
        about = {
            "corpus": corpus.name,
            "model": loaded.name,
            "method": method,
            "conditions": conditions.record(measured),
        }
        print(json_text(about | {"kinds": kinds.to_dict("records"), "terms": listed}))
        return
    print(f"{loaded.name} by {method}, on {corpus.title}")
    print(kinds.to_string(index=False, float_format="{:.1%}".format), end="\n\n")
    print(top.to_string(index=False), end="\n\n")
    print(*conditions.description(measured), sep="\n")


COMMANDS = (explain, importance)
