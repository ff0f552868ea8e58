"""Turns a model's parts into JSON, in which a name stands for each array, and back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy import sparse

from label_ranker.features.encoding import all_encoders
from label_ranker.features.recipe import ContentRecipe
from label_ranker.trained.parts import all_parts


def packed(value: Any, arrays: dict[str, Any], name: str = "array") -> Any:
    """Turn a part into plain JSON values, and add its arrays to `arrays`."""
    if isinstance(value, np.ndarray):
        key = f"{name}_{len(arrays)}"
        arrays[key] = value
        return {"array": key}
    if sparse.issparse(value):
        pieces = (value.data, value.indices, value.indptr)
        return {"csr": [packed(piece, arrays, name) for piece in pieces], "shape": value.shape}
    if isinstance(value, dict):
        return {"entries": [[key, packed(each, arrays)] for key, each in value.items()]}
    if is_dataclass(value):
        own = {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, ContentRecipe):  # A file has a field for each kind of encoder.
            own |= dict.fromkeys(all_encoders()) | own.pop("fitted")
        part = next(name for name, part in all_parts().items() if part is type(value))
        return {
            "part": part,
            "fields": {key: packed(each, arrays, key) for key, each in own.items()},
        }
    return value


def unpacked(value: Any, arrays: Mapping[str, Any]) -> Any:
    """Build a part again from what `packed` gave."""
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
            parts = {name: unpacked(each, arrays) for name, each in own.items()}
            if part == "ContentRecipe":
                return ContentRecipe(parts.pop("layout"), parts)
            return all_parts()[part](**parts)
    return value
