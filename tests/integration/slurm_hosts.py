"""A cloud program whose hosts are slurmd processes on this machine.

A host of type "dynamic" joins under its id. Any other claims one of the nodes in slurm.conf.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

Json = dict[str, Any]

RIG = Path(os.environ["EBB_RIG"])
NODES = ("n1", "n2", "n3", "n4")
BOOT_STATIC = """sleep 2
scontrol update NodeName="$1" State=DOWN Reason=booting
scontrol update NodeName="$1" State=RESUME Comment="ebb:$0"
exec slurmd -D -N "$1" """
BOOT_DYNAMIC = 'exec slurmd -D -Z -N "$0" --conf "CPUs=2 RealMemory=1000 NodeAddr=127.0.0.1"'
ECHOED = ("owner", "pool", "token", "type", "zone", "market", "parent")


def slurm(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def hosts() -> dict[str, Json]:
    records = {}
    for path in (RIG / "hosts").glob("*.json"):
        with suppress(FileNotFoundError):
            records[path.stem] = json.loads(path.read_text())
    return records


def incidents() -> list[str]:
    """Each host that was terminated while Slurm had, or could have put, a job on it."""
    return [path.read_text() for path in (RIG / "hosts").glob("*.incident")]


def boot(name: str, node: str, request: Json) -> None:
    with (RIG / f"{name}.log").open("w") as log:
        process = subprocess.Popen(
            ["sh", "-c", BOOT_DYNAMIC if node == name else BOOT_STATIC, name, node],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    listed = {"host": name, "launched_at": time.time(), **{key: request[key] for key in ECHOED}}
    draft = RIG / "hosts" / name
    draft.write_text(json.dumps({"listed": listed, "node": node, "process": process.pid}))
    draft.rename(draft.with_suffix(".json"))


def launch(request: Json) -> Json:
    names = [f"{request['token']}-{i}" for i in range(request["count"])]
    for name in names:
        free = sorted(set(NODES) - {host["node"] for host in hosts().values()})
        if name not in hosts() and free:
            boot(name, name if request["type"] == "dynamic" else free[0], request)
    made = [name for name in names if name in hosts()]
    return {"status": "done", "hosts": made} if made else {"status": "refused", "scope": "type"}


def power_off(name: str) -> None:
    host = hosts()[name]
    with suppress(ProcessLookupError):
        os.killpg(host["process"], signal.SIGKILL)
    # Slurm would take SlurmdTimeout to notice, and give the next test's jobs to the dead node.
    with suppress(subprocess.CalledProcessError):
        slurm("scontrol", "update", f"NodeName={host['node']}", "State=DRAIN", "Reason=off")
    (RIG / "hosts" / f"{name}.json").unlink()


def terminate(name: str) -> Json:
    if name in hosts():
        node = hosts()[name]["node"]
        state = slurm("sinfo", "--noheader", "--Node", "--nodes", node, "--format=%T")
        if not state.startswith(("drained", "down")) and not state.endswith("*"):
            (RIG / "hosts" / f"{name}.incident").write_text(f"{name} was {state}")
        power_off(name)
    return {"status": "done"}


def shut_down() -> None:
    """Jobs outlive a slurmd that is killed, so they go first."""
    if hosts():
        with suppress(subprocess.CalledProcessError):
            slurm("scancel", "--partition=ci")
            for _ in range(100):
                if not slurm("squeue", "--noheader"):
                    break
                time.sleep(0.1)
    for name in hosts():
        power_off(name)
    for path in (RIG / "hosts").glob("*.incident"):
        path.unlink()


def answer(verb: str, request: Json) -> Json:
    if verb == "list":
        return {"coverage": "complete", "hosts": [host["listed"] for host in hosts().values()]}
    if verb == "launch":
        return launch(request)
    if verb == "terminate":
        return terminate(request["host"])
    return {"status": "refused", "scope": "everything"}


if __name__ == "__main__":
    # A call may outlive the ebbd that made it.
    with (RIG / "hosts.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if sys.argv[1] == "shut-down":
            shut_down()
        else:
            json.dump(answer(sys.argv[1], json.load(sys.stdin)), sys.stdout)
