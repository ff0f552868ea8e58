"""Between a model's parts and JSON, in which a name stands for each array."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from scipy import sparse

from label_ranker.trained.parts import PARTS

_BY_NAME = {part.__name__: part for part in PARTS}


def packed(value: Any, arrays: dict[str, Any], name: str = "array") -> Any:
    """Its arrays are added to `arrays`."""
    if isinstance(value, np.ndarray):
        key = f"{name}_{len(arrays)}"
        arrays[key] = value
        return {"array": key}
    if sparse.issparse(value):
        pieces = (value.data, value.indices, value.indptr)
        return {"csr": [packed(piece, arrays, name) for piece in pieces], "shape": value.shape}
    if isinstance(value, dict):
        return {"entries": [[key, packed(each, arrays)] for key, each in value.items()]}
    if type(value) in PARTS:
        own = {f.name: packed(getattr(value, f.name), arrays, f.name) for f in fields(value)}
        return {"part": type(value).__name__, "fields": own}
    return value


def unpacked(value: Any, arrays: Mapping[str, Any]) -> Any:
    match value:
        case {"array": key}:
            return arrays[key]
        case {"csr": pieces, "shape": shape}:
            matrix = sparse.csr_array(tuple(unpacked(p, arrays) for p in pieces), tuple(shape))
            matrix.check_format(full_check=True)  # SciPy's products trust the indices.
            return matrix
        case {"entries": entries}:
            return {key: unpacked(each, arrays) for key, each in entries}
        case {"part": part, "fields": own}:
            return _BY_NAME[part](**{name: unpacked(each, arrays) for name, each in own.items()})
    return value
