"""What the package raises and warns of."""

from collections.abc import Mapping
from typing import Any, Self


class Error(Exception):
    """A job was refused or failed. The message is the engine's or the server's own.

    `code` is one of the API's stable error codes, or `unreachable` if nothing answered. `field` and
    `line` say where the fault is, if that is known.
    """

    def __init__(
        self, message: str, code: str = "", field: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.code, self.field, self.line = code, field, line

    @classmethod
    def _from_problem(cls, problem: Mapping[str, Any]) -> Self:
        return cls(problem["detail"], problem["code"], problem.get("field"), problem.get("line"))


class UnreliableWarning(UserWarning):
    """The graphs gave too little to go on, so the matches may be wrong."""


class InputWarning(UserWarning):
    """Something in the input was guessed at or left unused."""
