"""`delex.explain`."""

from delex.arguments import Model, model_from
from delex.corpora.pairs import Pair
from delex.display.notebook import Explanation
from delex.errors import DelexError
from delex.language.annotation import annotate
from delex.nli.attribution import importance
from delex.nli.interface import Method


def explain(
    model: Model, claim: str, evidence: str, method: Method | None = None, target: str | None = None
) -> Explanation:
    """Score how much each token of a pair mattered to a model's verdict.

    Args:
        model: a model's name or folder, or a loaded model.
        claim: the statement to be checked.
        evidence: the text that it is checked against.
        method: "integrated-gradients", "attention" or "occlusion". The default is integrated gradients, or occlusion
            for a model that has no gradients.
        target: the label to explain. By default it is the one that the model predicts.

    Returns:
        The explanation, with the `prediction`, the scores of the `tokens`, and `notes` on their limits. It draws
        itself in a notebook.
    """
    loaded, pair = model_from(model), Pair(claim, evidence)
    if not claim.strip():
        raise DelexError("The claim is empty, so there is nothing to explain. Give a claim and its evidence.")
    tokenized = loaded.tokenize(annotate(pair.claim, pair.evidence, [loaded.policy.recognizer]))
    method = method or importance.usual_method(loaded)
    return Explanation(loaded.name, importance.explain(loaded, tokenized, method, target))
