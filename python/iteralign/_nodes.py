"""Between the caller's node objects and the names that the engine knows them by."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

# Well within the server's limit, even at four bytes to a character.
LONGEST_NAME = 200


def text(node: Any) -> str:
    """The name that a file would give a node. 7.0 equals 7 in Python, so both are `7`."""
    if isinstance(node, float | np.floating) and node.is_integer():
        return str(int(node))
    return str(node)


class Nodes:
    """The nodes of a file, which are their names."""

    #: The nodes in the caller's order, where a row of a matrix can stand for each.
    order: list[Any] | None = None

    def name(self, node: Any) -> str:
        return text(node)

    def node(self, name: str) -> Any:
        return name

    def may_have(self, node: Any) -> bool:
        return True


class NumberedNodes(Nodes):
    """The nodes of a matrix, which are its row numbers."""

    def node(self, name: str) -> Any:
        # The nodes of a matrix that is not square are `row:N` and `column:N`.
        return int(name) if name.removeprefix("-").isdecimal() else name


class ObjectNodes(Nodes):
    """Any Python objects. Names stay close to them, for messages and for comparing names."""

    def __init__(self, nodes: Iterable[Hashable], *, ordered: bool = True) -> None:
        self.names: dict[Any, str] = {}
        self._nodes: dict[str, Any] = {}
        for node in nodes:
            if node in self.names:
                continue
            name = text(node)[:LONGEST_NAME]
            # Such as 1 beside "1".
            while not name.strip() or name in self._nodes:
                name += f"#{len(self.names)}"
            self.names[node], self._nodes[name] = name, node
        self.order = list(self.names) if ordered else None

    def name(self, node: Any) -> str:
        return self.names.get(node) or text(node)

    def node(self, name: str) -> Any:
        return self._nodes.get(name, name)

    def may_have(self, node: Any) -> bool:
        return isinstance(node, Hashable) and node in self.names
