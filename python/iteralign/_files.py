"""The parts of a request that are files."""

import csv
import io
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class File(NamedTuple):
    name: str
    content: bytes


def is_a(value: object, module: str, kind: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def is_matrix(value: object) -> bool:
    sparse = is_a(value, "scipy.sparse", "sparray") or is_a(value, "scipy.sparse", "spmatrix")
    return sparse or isinstance(value, np.ndarray)


def from_path(path: str | os.PathLike[str]) -> File:
    return File(Path(path).name, Path(path).expanduser().read_bytes())


def from_matrix(stem: str, matrix: Any) -> File:
    buffer = io.BytesIO()
    if isinstance(matrix, np.ndarray):
        np.save(buffer, matrix, allow_pickle=False)
        return File(f"{stem}.npy", buffer.getvalue())
    sys.modules["scipy.sparse"].save_npz(buffer, matrix.tocsr(), compressed=False)
    return File(f"{stem}.npz", buffer.getvalue())


def from_frame(stem: str, frame: pd.DataFrame, *, header: bool = True) -> File:
    # Quoted, a name keeps its spaces and cannot pass for a comment.
    text = frame.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC)
    return File(f"{stem}.csv", text.encode())
