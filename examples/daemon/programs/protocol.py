"""What the example scheduler programs share: ebb's side, and a small REST client."""

import http.client
import json
import sys
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

Json = dict[str, Any]

VERBS = ("list", "cordon", "uncordon", "forget")
PAGE_SIZE = 100


class Scheduler(Protocol):
    def listing(self, running: list[str], cordoned: list[str]) -> Json: ...
    def cordon(self, host: str, again: bool) -> Json: ...
    def uncordon(self, host: str) -> Json: ...
    def forget(self, host: str) -> Json: ...


def done() -> Json:
    return {"status": "done"}


def refused(message: str, scope: str = "call") -> Json:
    return {"status": "refused", "scope": scope, "message": message}


class ApiError(Exception):
    """`status` is None if no answer came. The text never holds the token."""

    def __init__(self, text: str, status: int | None = None) -> None:
        super().__init__(text)
        self.status = status


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would take the token along to wherever it was sent."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Api:
    def __init__(self, url: str, token_file: Path) -> None:
        self._url = url.rstrip("/")
        # Read on every run, so that a short-lived token can be replaced at any time.
        self._token = token_file.read_text(encoding="utf-8-sig").strip()
        if not self._token or not all("!" <= c <= "~" for c in self._token):
            sys.exit(f"{token_file} must hold one token and nothing else")
        self._opener = urllib.request.build_opener(_NoRedirects)

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        request = urllib.request.Request(
            self._url + path,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"},
            method=method,
        )
        try:
            with self._opener.open(request, timeout=20) as response:
                return json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            raise ApiError(f"{method} {path}: HTTP {error.code}", error.code) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise ApiError(f"{method} {path}: {error}") from None

    def items(self, path: str, query: Json, key: str | None = None) -> Iterator[Json]:
        """Every item of a paged list, which is under `key` in each page if there is one."""
        page = 1
        while True:
            paging = urllib.parse.urlencode({**query, "per_page": PAGE_SIZE, "page": page})
            reply = self.call("GET", f"{path}?{paging}")
            batch = reply[key] if key else reply
            yield from batch
            if len(batch) < PAGE_SIZE:
                return
            page += 1


def answer(scheduler: Scheduler, verb: str) -> None:
    """Failing is always safe: ebb takes it as a failed listing or an unknown outcome."""
    request = json.load(sys.stdin)
    try:
        reply = getattr(scheduler, "listing" if verb == "list" else verb)(**request)
    except ApiError as error:
        sys.exit(str(error))
    json.dump(reply, sys.stdout)
