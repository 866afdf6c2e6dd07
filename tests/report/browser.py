"""Drives headless Chromium through its DevTools pipe, and notes all that a page does wrong."""

import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Browser:
    """One tab. `errors` and `requests` are those of the page that was opened last."""

    def __init__(self) -> None:
        assert CHROMIUM
        self.errors: list[str] = []
        self.requests: list[str] = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium refuses to start as root with its sandbox on.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={self._profile.name}"]
        # It reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._unread = b""
        self._last_id = 0
        self._loaded = False
        self._session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", targetId=tab["targetId"], flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        """Chromium leaves when its pipe is closed."""
        self._process.communicate(timeout=60)
        self._profile.cleanup()

    def open(self, page: Path, width: int = 1100, scheme: str = "light") -> None:
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=900,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.use_scheme(scheme)
        self.errors, self.requests, self._loaded = [], [], False
        self.call("Page.navigate", url=page.as_uri())
        while not self._loaded:
            self._receive()
        self.settle()
        self.requests.remove(page.as_uri())

    def use_scheme(self, scheme: str) -> None:
        preference = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[preference])

    def settle(self) -> None:
        self.evaluate("new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))")

    def evaluate(self, script: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def text(self, selector: str) -> str:
        return str(self.evaluate(f"document.querySelector({json.dumps(selector)}).textContent"))

    def drag(self, selector: str, start: float, end: float, height: float = 0.5) -> None:
        """Across an element, between shares of its width. Equal shares make a click."""
        box = self.evaluate(
            f"{{const e = document.querySelector({json.dumps(selector)});"
            "e.scrollIntoView({block: 'center'}); e.getBoundingClientRect().toJSON()}"
        )
        self.settle()
        for kind, share in (("Pressed", start), ("Moved", end), ("Released", end)):
            self.call(
                "Input.dispatchMouseEvent",
                type=f"mouse{kind}",
                x=box["left"] + box["width"] * share,
                y=box["top"] + box["height"] * height,
                button="left",
                clickCount=1,
            )
        self.settle()

    def call(self, method: str, **params: Any) -> Any:
        assert self._process.stdin
        self._last_id += 1
        command = {"id": self._last_id, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self._receive()).get("id") != self._last_id:
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self) -> Any:
        assert self._process.stdout
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 120)[0], "Chromium is silent"
            more = self._process.stdout.read(1 << 20)
            assert more, "Chromium has exited"
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        self._note(message.get("method", ""), message.get("params", {}))
        return message

    def _note(self, event: str, details: Any) -> None:
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.errors.append(json.dumps(details))
        elif event == "Page.javascriptDialogOpening":
            raise AssertionError(f"the page opened a dialog: {details['message']}")
