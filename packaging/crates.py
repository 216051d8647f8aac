"""The crates that go into the executable, as Cargo resolves them."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Crate:
    name: str
    version: str
    folder: Path
    licence: str | None
    repository: str | None


def dependencies(target: str) -> set[Crate]:
    """Leaves out what only tests and build scripts use. Macros stay, since they emit code."""
    command = ["cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}"]
    metadata = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}

    reached: set[str] = set()
    pending = [metadata["resolve"]["root"]]
    while pending:
        for edge in edges[pending.pop()]:
            is_normal = any(use["kind"] is None for use in edge["dep_kinds"])
            if is_normal and edge["pkg"] not in reached:
                reached.add(edge["pkg"])
                pending.append(edge["pkg"])

    return {
        Crate(
            name=package["name"],
            version=package["version"],
            folder=Path(package["manifest_path"]).parent,
            licence=package["license"],
            repository=package["repository"],
        )
        for package in metadata["packages"]
        if package["id"] in reached
    }
