"""Runs jobs in the bundled binary, through pipes.

Nothing touches the disk or the network. The binary exits as soon as its standard input closes, so
it cannot outlive Python, however that ends. `src/cli/pipe.rs` describes the messages.
"""

import json
import os
import subprocess
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from itertools import islice
from typing import IO, Any
from uuid import UUID

from ._errors import Error
from ._request import OnProgress, Outcome, Request

# Enough to keep every core busy while Python prepares the next requests.
MOST_IN_FLIGHT = 256
# They only label a job in a service's list.
LABELS = ("name", "metadata")


@cache
def bundled_binary() -> str:
    for file in metadata.files("iteralign") or ():
        if file.name in ("iteralign", "iteralign.exe"):
            return str(file.locate())
    raise Error("the package has no binary; reinstall it, or set ITERALIGN_BINARY", "unreachable")


@dataclass(frozen=True)
class LocalOutcome:
    request: Request
    job: Mapping[str, Any]
    lists: Mapping[str, bytes]

    def rows(self, name: str) -> bytes:
        return self.lists[name]

    def follow_up(self, changes: Request) -> Request:
        # There is no stored job to name, so the earlier requests are sent along.
        fields = {**changes.fields, "based_on": str(UUID(int=0))}
        return Request(fields, changes.files, changes.sides, (*self.request.earlier, self.request))


@dataclass(frozen=True)
class Local:
    threads: int | None

    def run(
        self, requests: Iterable[Request], on_progress: OnProgress | None
    ) -> Generator[tuple[Request, Outcome | Error], None, None]:
        unsent = iter(requests)
        waiting = deque(islice(unsent, MOST_IN_FLIGHT))
        if not waiting:
            return
        process = self.start(jobs=len(waiting), progress=on_progress is not None)
        assert process.stdin
        assert process.stdout
        try:
            for request in waiting:
                send(process.stdin, request)
            early: dict[int, Any] = {}
            number = 0
            while waiting:
                while number not in early:
                    receive(process.stdout, early, on_progress)
                request, (message, lists) = waiting.popleft(), early.pop(number)
                number += 1
                if following := next(unsent, None):
                    waiting.append(following)
                    send(process.stdin, following)
                if "problem" in message:
                    yield request, Error._from_problem(message["problem"])
                else:
                    yield request, LocalOutcome(request, message["job"], lists)
        except (BrokenPipeError, EOFError):
            reason = process.communicate()[1].decode().strip() or "it may have run out of memory"
            message = f"iteralign ended with status {process.returncode}: {reason}"
            raise Error(message, "worker_lost") from None
        finally:
            with suppress(BrokenPipeError), process:
                process.kill()

    def start(self, *, jobs: int, progress: bool) -> "subprocess.Popen[bytes]":
        command = [os.environ.get("ITERALIGN_BINARY") or bundled_binary(), "pipe", f"--jobs={jobs}"]
        command += ["--progress"] * progress
        command += [] if self.threads is None else [f"--threads={self.threads}"]
        pipe = subprocess.PIPE
        # In its own session, Ctrl-C reaches only Python, which decides what it means.
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )


def send(pipe: IO[bytes], request: Request) -> None:
    if "webhook" in request.fields:
        raise ValueError("a webhook needs the url of a service")
    steps = (*request.earlier, request)
    head = [
        {
            "fields": {name: value for name, value in step.fields.items() if name not in LABELS},
            "files": [(field, file.name, len(file.content)) for field, file in step.files.items()],
        }
        for step in steps
    ]
    pipe.write(json.dumps(head, allow_nan=False).encode() + b"\n")
    pipe.writelines(file.content for step in steps for file in step.files.values())
    pipe.flush()


def receive(pipe: IO[bytes], ended: dict[int, Any], on_progress: OnProgress | None) -> None:
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    message = json.loads(line)
    if on_progress and "progress" in message:
        on_progress(message["progress"])
        return
    sizes = message.get("lists", ())
    lists = {name: pipe.read(size) for name, size in sizes}
    if any(len(lists[name]) < size for name, size in sizes):
        raise EOFError
    ended[message["number"]] = message, lists
