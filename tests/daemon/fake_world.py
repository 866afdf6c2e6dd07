"""A cloud and a scheduler that live in one JSON file: `fake_world.py FILE cloud|scheduler VERB`."""

import fcntl
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@contextmanager
def opened(path: Path) -> Iterator[Json]:
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # A host that is launched becomes a node with this name.
        world: Json = {"hosts": {}, "nodes": {}, "jobs": [], "calls": [], "node_name": "{id}"}
        if path.exists():
            world = json.loads(path.read_text())
        yield world
        path.write_text(json.dumps(world))


def cloud(world: Json, verb: str, request: Json) -> Json:
    if verb == "list":
        hosts = [{"host": name, **tags} for name, tags in world["hosts"].items()]
        return {"coverage": "complete", "hosts": hosts}
    if verb == "terminate":
        world["hosts"].pop(request["host"], None)
        return {"status": "done"}
    made = [f"{request['token']}-{i}" for i in range(request["count"])]
    for name in made:
        world["hosts"][name] = {key: request[key] for key in ("owner", "pool", "token")}
        world["nodes"][world["node_name"].format(id=name)] = {"cordoned": False}
    return {"status": "done", "hosts": made}


def scheduler(world: Json, verb: str, request: Json) -> Json:
    if verb == "list":
        nodes = [{"host": name, **state} for name, state in world["nodes"].items()]
        return {"coverage": "complete", "hosts": nodes, "jobs": world["jobs"]}
    if verb == "forget":
        world["nodes"].pop(request["host"], None)
    elif request["host"] in world["nodes"]:
        world["nodes"][request["host"]]["cordoned"] = verb == "cordon"
    else:
        return {"status": "refused"}
    return {"status": "done"}


def main(path: str, side: str, verb: str) -> None:
    request = json.load(sys.stdin)
    with opened(Path(path)) as world:
        if verb != "list":
            world["calls"].append(verb)
        json.dump((cloud if side == "cloud" else scheduler)(world, verb, request), sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
