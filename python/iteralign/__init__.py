"""Finds which node of one graph is which node of another.

result = iteralign.align(a, b)
result.matches
"""

from ._align import align, align_many
from ._errors import Error, InputWarning, UnreliableWarning
from ._result import Result
from ._types import Graph, Hints, Options, Summary, Table

__all__ = [
    "Error",
    "Graph",
    "Hints",
    "InputWarning",
    "Options",
    "Result",
    "Summary",
    "Table",
    "UnreliableWarning",
    "align",
    "align_many",
]
