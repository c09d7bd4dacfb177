"""The result of a job."""

import html
import warnings
from contextlib import closing
from functools import cached_property, partial
from typing import Any, Unpack

import pandas as pd

from . import _frames, _progress
from ._errors import Error, InputWarning, UnreliableWarning
from ._request import Outcome, Request, Runner
from ._tables import Sides
from ._types import Options, Summary, Table


class Result:
    """An alignment. Its lists are pandas frames that hold the caller's own node objects."""

    def __init__(self, runner: Runner, outcome: Outcome, sides: Sides) -> None:
        self._runner, self._outcome, self._sides = runner, outcome, sides
        job = outcome.job
        #: The verdict and the scores.
        self.summary: Summary = job["summary"]
        #: Hits@1, Hits@5 and MRR, if the job had a `truth`.
        self.evaluation: dict[str, float] | None = job["evaluation"]
        #: The values that the job used, defaults included.
        self.options: dict[str, Any] = job["options"]
        #: What was guessed at in the input, and what was left unused.
        self.warnings: list[str] = job.get("warnings", [])
        #: The job's id, if it ran on a service.
        self.id: str | None = job.get("id")

    @property
    def reliable(self) -> bool:
        """False when the graphs gave too little to go on. `summary["advice"]` says what helps."""
        return self.summary["reliable"]

    @cached_property
    def matches(self) -> pd.DataFrame:
        """`source`, `target` and `confidence`, the probability that the match is right."""
        return self._frame("matches")

    @cached_property
    def mapping(self) -> dict[Any, Any]:
        """Each matched source node's partner."""
        source, target = self._sides
        rows = _frames.parse(self._outcome.rows("matches"))
        return {source.node(row["source"]): target.node(row["target"]) for row in rows}

    @cached_property
    def unmatched(self) -> pd.DataFrame:
        """The nodes of either graph that have no partner."""
        return self._frame("unmatched")

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Up to ten possible partners of each source node, best first."""
        return self._frame("candidates")

    @cached_property
    def interchangeable(self) -> pd.DataFrame:
        """The groups of nodes that nothing tells apart."""
        return self._frame("interchangeable")

    @cached_property
    def diff(self) -> pd.DataFrame:
        """The edges in which the graphs differ."""
        return self._frame("diff")

    @cached_property
    def questions(self) -> pd.DataFrame:
        """The nodes whose true partner would tell the most, best first. See `answer`."""
        return self._frame("questions")

    @cached_property
    def ambiguities(self) -> pd.DataFrame:
        """Sets of matches that could change together, with a row for each match."""
        return self._frame("ambiguities")

    @cached_property
    def suspect_seeds(self) -> pd.DataFrame:
        """The seeds that the graphs contradict."""
        return self._frame("suspect_seeds")

    @cached_property
    def types(self) -> pd.DataFrame:
        """Which edge type of the source was found to be which of the target."""
        return self._frame("types")

    def answer(self, pairs: Table, *, progress: bool | None = None) -> "Result":
        """Aligns again with more pairs that are known to be right, such as `{node: partner}`.

        A pair replaces any earlier seed that has one of its nodes.
        """
        changes = Request.of_options({"seeds": pairs}, self._sides)
        return run_one(self._runner, self._outcome.follow_up(changes), progress)

    def rerun(self, *, progress: bool | None = None, **changes: Unpack[Options]) -> "Result":
        """Aligns the same graphs again with some options or tables replaced.

        Seeds are added to the earlier ones, and `[]` leaves any other table out.
        """
        request = self._outcome.follow_up(Request.of_options(changes, self._sides))
        return run_one(self._runner, request, progress)

    def _frame(self, name: str) -> pd.DataFrame:
        return _frames.frame(name, self._outcome.rows(name), self._sides)

    def _verdict(self) -> str:
        matched, accuracy = self.summary["matched"], self.summary["expected_accuracy"]
        verdict = "Reliable" if self.reliable else "Not reliable"
        return f"{verdict}: {matched:,} matches, about {round(matched * accuracy):,} of them right"

    def __repr__(self) -> str:
        return f"<iteralign.Result. {self._verdict()}>"

    def _repr_html_(self) -> str:
        colour = "#0f9488" if self.reliable else "#d9482b"
        remarks = [remark for remark in (self.summary["advice"], *self.warnings) if remark]
        if not self.reliable and len(self.questions):
            node = self.questions["source"].tolist()[0]
            remarks.append(f"Which node is {node!r}? Say so with .answer({{{node!r}: partner}}).")
        return (
            f'<div style="border-left: 4px solid {colour}; padding-left: 10px">'
            f"<strong>{self._verdict()}.</strong>"
            + "".join(f"<p>{html.escape(remark)}</p>" for remark in remarks)
            + f"</div>{self.matches.to_html(max_rows=10, index=False)}"
        )


def run_one(runner: Runner, request: Request, progress: bool | None) -> Result:
    shown = _progress.wanted(progress)
    with _progress.job_bar(shown) as bar:
        on_progress = partial(_progress.show, bar) if shown else None
        with closing(runner.run([request], on_progress)) as outcomes:
            _, outcome = next(outcomes)
    if isinstance(outcome, Error):
        raise outcome
    result = Result(runner, outcome, request.sides)
    for warning in result.warnings:
        warnings.warn(warning, InputWarning, stacklevel=3)
    if not result.reliable:
        message = f"The alignment is not reliable. {result.summary['advice'] or ''}"
        warnings.warn(message.strip(), UnreliableWarning, stacklevel=3)
    return result
