"""Runs jobs on a service, over HTTP."""

import io
import json
import os
import uuid
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import Any

import httpx

from ._errors import Error
from ._request import OnProgress, Outcome, Request

MOST_IN_FLIGHT = 8
TRANSIENT = {408, 429, 502, 503, 504}
# The pauses before each retry, about half a minute in all.
BACKOFF_SECONDS = (0.2, 0.5, 1, 2, 4, 8, 16)


class Upload(io.BytesIO):
    """Breaks off when the job is cancelled, so that the server stores nothing."""

    def __init__(self, content: bytes, stop: Event) -> None:
        super().__init__(content)
        self.stop = stop

    def read(self, size: int | None = -1, /) -> bytes:
        if self.stop.is_set():
            raise CancelledError
        return super().read(size)


class Service:
    def __init__(self, url: str, key: str | None, idempotency_key: str | None) -> None:
        if httpx.URL(url).scheme not in ("http", "https"):
            raise ValueError("url must start with http:// or https://")
        key = (key or os.environ.get("ITERALIGN_KEY", "")).strip()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        timeout = httpx.Timeout(300, connect=10)
        self.client = httpx.Client(base_url=url, headers=headers, timeout=timeout)
        self.idempotency_key = idempotency_key
        # Results fetch their lists on demand, so the client lasts as long as they do.
        weakref.finalize(self, self.client.close)

    def run(
        self, requests: Iterable[Request], on_progress: OnProgress | None
    ) -> Generator[tuple[Request, Outcome | Error], None, None]:
        # The caller's key is for the first run alone. A run with answers is another request.
        key, self.idempotency_key = self.idempotency_key or str(uuid.uuid4()), None
        stop = Event()
        waiting: deque[tuple[Request, Future[Outcome | Error]]] = deque()
        with ThreadPoolExecutor(MOST_IN_FLIGHT) as threads:
            try:
                for number, request in enumerate(requests):
                    own_key = f"{key}/{number}" if number else key
                    future = threads.submit(self.attempt, request, own_key, on_progress, stop)
                    waiting.append((request, future))
                    if len(waiting) == MOST_IN_FLIGHT:
                        first, future = waiting.popleft()
                        yield first, future.result()
                for request, future in waiting:
                    yield request, future.result()
            finally:
                stop.set()

    def attempt(
        self, request: Request, key: str, on_progress: OnProgress | None, stop: Event
    ) -> Outcome | Error:
        try:
            job = self.wait(self.submit(request, key, stop), on_progress, stop)
            if job["status"] == "cancelled":
                return Error(f"job {job['id']} was cancelled", "no_result")
            if job["status"] == "failed":
                return Error(job["error"]["message"], job["error"]["code"])
            return RemoteOutcome(self, job, self.rows(job["id"], "matches", stop))
        except Error as error:
            # These are no fault of one pair, and every other would meet them too.
            if error.code in ("unreachable", "unauthorized"):
                raise
            return error

    def submit(self, request: Request, key: str, stop: Event) -> Any:
        parts: dict[str, Any] = {
            name: (None, value if isinstance(value, str) else json.dumps(value))
            for name, value in request.fields.items()
        }
        for field, (name, content) in request.files.items():
            parts[field] = (name, Upload(content, stop))
        headers = {"Idempotency-Key": key, "Prefer": "wait=1"}
        return self.call("POST", "jobs", stop, files=parts, headers=headers).json()

    def wait(self, job: Any, on_progress: OnProgress | None, stop: Event) -> Any:
        path = f"jobs/{job['id']}"
        try:
            while job["status"] in ("queued", "running"):
                if on_progress:
                    on_progress(job["progress"])
                job = self.call("GET", path, stop, headers={"Prefer": "wait=1"}).json()
        except CancelledError:
            with suppress(httpx.HTTPError):
                self.client.post(f"{path}/cancel", timeout=5)
            raise
        return job

    def rows(self, job: str, name: str, stop: Event) -> bytes:
        return self.call("GET", f"jobs/{job}/{name}", stop, params={"format": "ndjson"}).content

    def call(self, method: str, path: str, stop: Event, **arguments: Any) -> httpx.Response:
        pauses = iter(BACKOFF_SECONDS)
        while not stop.is_set():
            least_pause = 0
            try:
                response = self.client.request(method, path, **arguments)
            except httpx.TransportError as cause:
                error = Error(f"{self.client.base_url.host} did not answer: {cause}", "unreachable")
            else:
                if response.is_success:
                    return response
                error = refusal(response)
                if response.status_code not in TRANSIENT:
                    raise error
                with suppress(KeyError, ValueError):
                    least_pause = int(response.headers["Retry-After"])
            if (pause := next(pauses, None)) is None:
                raise error
            stop.wait(max(pause, least_pause))
        raise CancelledError


def refusal(response: httpx.Response) -> Error:
    if response.headers.get("Content-Type", "").startswith("application/problem+json"):
        return Error._from_problem(response.json())
    # A proxy's error page has no problem details.
    message = f"{response.url.host} answered {response.status_code} {response.reason_phrase}"
    return Error(message, "unreachable")


@dataclass(frozen=True)
class RemoteOutcome:
    service: Service
    job: Mapping[str, Any]
    matches: bytes

    def rows(self, name: str) -> bytes:
        return (
            self.matches if name == "matches" else self.service.rows(self.job["id"], name, Event())
        )

    def follow_up(self, changes: Request) -> Request:
        return Request({**changes.fields, "based_on": self.job["id"]}, changes.files, changes.sides)
