"""A file's rows as the arrays that the method takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Dataset:
    """Features `X`, and in `y` each row's place in `classes`, -1 where it is unlabelled."""

    X: Any
    y: NDArray[np.intp]
    classes: list[str]
