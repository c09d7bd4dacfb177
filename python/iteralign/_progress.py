"""Progress bars, which appear only if the work takes a while."""

import sys
from collections.abc import Mapping
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 1


def wanted(progress: bool | None) -> bool:
    """By default, only where a person is watching: in a terminal or a notebook."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return watched if progress is None else progress


def bar(shown: bool, **style: Any) -> "tqdm[Any]":
    return tqdm(disable=not shown, delay=QUIET_SECONDS, leave=False, miniters=0, **style)


def job_bar(shown: bool) -> "tqdm[Any]":
    # Work goes on after the last node is matched, so a rate or a time left would mislead.
    return bar(shown, bar_format="{elapsed} |{bar:30}| {desc}", total=1)


def show(bar: "tqdm[Any]", progress: Mapping[str, Any]) -> None:
    matched, total = progress["matched"], progress["total"]
    bar.set_description_str(f"{matched:,} of {total:,} matched; {progress['phase']}", refresh=False)
    bar.update(0.75 * matched / max(total, 1) - bar.n)
