"""Integrated gradients (Sundararajan et al. 2017), with more steps wherever the sum misses the change."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.nli.inputs import ModelInput
from delex.nli.interface import Embedded, NLIModel, label_matrix
from delex.progress import Progress

TOLERANCE = 0.02  # by how much the scores may miss the change in probability

_STEPS, _STEPS_A_STRETCH, _MOST_STRETCHES = 24, 4, 64
_SLOW_STRETCHES = 4  # to start with
_POSITIONS_AT_ONCE, _SLOW_POSITIONS_AT_ONCE = 2048, 256  # a transformer keeps half a megabyte for each

TokenScores = NDArray[np.float32]


class _Stretch(NamedTuple):
    """A part of the path from the baseline (0) to the pair (1), with its integrated gradients."""

    start: float
    end: float
    scores: TokenScores  # by position
    error: float


_Rule = Callable[[Sequence[float]], list[_Stretch]]  # the stretches between these places on the path


def integrated_gradients(
    model: NLIModel, read: ModelInput, target: int, progress: Progress
) -> tuple[TokenScores, float]:
    """Each word's score for the label at place `target`, and their sum less the change in its probability.

    A transformer changes its answer in a few sharp steps along the path. So the stretch that misses most is halved
    until the sum is near.
    """
    embedded, sums = model.embedded(read), torch.from_numpy(label_matrix(model.outputs))[:, target]
    path = embedded._replace(forward=lambda *inputs: embedded.forward(*inputs) @ sums)
    rule, first = (_simpson(path), _SLOW_STRETCHES) if model.pairs_a_second else (_gauss(path), 1)
    stretches = rule(np.linspace(0, 1, first + 1).tolist())
    while sum(abs(stretch.error) for stretch in stretches) > TOLERANCE and len(stretches) < _MOST_STRETCHES:
        progress("Integrating gradients", len(stretches), _MOST_STRETCHES)
        stretches.sort(key=lambda each: abs(each.error))
        start, end, *_ = stretches.pop()
        stretches += rule([start, (start + end) / 2, end])
    by_position = np.sum([stretch.scores for stretch in stretches], 0)
    by_word = np.bincount(np.add(embedded.owners, 1), by_position, len(read.all_words) + 1)[1:]
    return by_word.astype(np.float32), sum(stretch.error for stretch in stretches)


def _gauss(path: Embedded) -> _Rule:
    """Integrate by Captum's rule, which never asks for the gradient at the baseline: zero vectors may have none.

    Captum's plain method sets no hooks on the model, so visitors can share one.
    """
    from captum.attr import IntegratedGradients  # takes a second to import, and the home page never needs it

    method, at_once = IntegratedGradients(path.forward), max(1, _POSITIONS_AT_ONCE // len(path.owners))

    @cache
    def point(share: float) -> tuple[Tensor, ...]:
        return tuple(map(partial(torch.lerp, weight=share), path.baselines, path.inputs))

    @cache
    @torch.no_grad()
    def probability(share: float) -> float:
        return float(path.forward(*point(share))[0])

    def stretch(start: float, end: float) -> _Stretch:
        steps = _STEPS if (start, end) == (0, 1) else _STEPS_A_STRETCH
        by_input = method.attribute(point(end), point(start), n_steps=steps, internal_batch_size=at_once)
        scores = torch.cat([side[0].sum(-1) for side in by_input]).detach().numpy()
        return _Stretch(start, end, scores, float(scores.sum()) - probability(end) + probability(start))

    return lambda places: [stretch(start, end) for start, end in pairwise(places)]


def _simpson(path: Embedded) -> _Rule:
    """Integrate by Simpson's rule, for a slow model. Halving a stretch costs two gradients, and Captum's eight."""
    changes = [end - start for start, end in zip(path.baselines, path.inputs, strict=True)]
    probabilities, slopes = dict[float, float](), dict[float, TokenScores]()

    def visit(places: Sequence[float]) -> None:
        new = torch.tensor([place for place in places if place not in slopes], dtype=torch.float64)
        for some in new.split(max(1, _SLOW_POSITIONS_AT_ONCE // len(path.owners))):
            shares = some.float()[:, None, None]
            points = [
                (start + shares * change).requires_grad_()
                for start, change in zip(path.baselines, changes, strict=True)
            ]
            gradients = torch.autograd.grad((outputs := path.forward(*points)).sum(), points)
            along = [(gradient * change).sum(-1) for gradient, change in zip(gradients, changes, strict=True)]
            probabilities.update(zip(some.tolist(), outputs.tolist(), strict=True))
            slopes.update(zip(some.tolist(), torch.cat(along, 1).numpy(), strict=True))

    def stretch(start: float, end: float) -> _Stretch:
        scores = (slopes[start] + 4 * slopes[(start + end) / 2] + slopes[end]) * np.float32((end - start) / 6)
        return _Stretch(start, end, scores, float(scores.sum()) - probabilities[end] + probabilities[start])

    def rule(places: Sequence[float]) -> list[_Stretch]:
        visit([*places, *((start + end) / 2 for start, end in pairwise(places))])
        return [stretch(start, end) for start, end in pairwise(places)]

    return rule
