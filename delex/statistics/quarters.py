"""Cut a set of numbers into parts of about equal size."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_QUARTILES = np.array([0.25, 0.5, 0.75])


def quarters(values: ArrayLike) -> list[tuple[Any, Any]]:
    """The lowest and highest value in each quarter of these numbers, in order.

    Equal values stay together, so there may be fewer than four parts. There are at least two unless all are equal.
    """
    known, sizes = np.unique(values, return_counts=True)
    below: NDArray[np.float64] = sizes.cumsum()[:-1] / sizes.sum()  # the share before each possible cut
    cuts = np.unique(abs(below - _QUARTILES[:, None]).argmin(1)) + 1 if len(below) else []
    return [(part[0].item(), part[-1].item()) for part in np.split(known, cuts)]
