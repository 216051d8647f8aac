"""Usage: framework_stubs.py FOLDER

Writes linker stubs that stand in for Apple's SDK, and prints the path to search. Each framework
exports what its binding crate declares. The path changes with the stubs, so Cargo links again.
"""

import hashlib
import re
import sys
from pathlib import Path

from crates import Crate, dependencies

FRAMEWORK_OF_CRATE = {
    "core-foundation-sys": "CoreFoundation",
    "security-framework-sys": "Security",
    "system-configuration-sys": "SystemConfiguration",
}

DECLARATION = re.compile(r"^\s*pub (?:fn|static(?: mut)?) (\w+)", re.MULTILINE)

STUB = """\
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '/System/Library/Frameworks/{framework}.framework/Versions/A/{framework}'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ {symbols} ]
...
"""


def declared_symbols(crate: Crate) -> set[str]:
    sources = (file.read_text(encoding="utf-8") for file in (crate.folder / "src").rglob("*.rs"))
    return {f"_{name}" for source in sources for name in DECLARATION.findall(source)}


def render_stubs() -> dict[str, str]:
    symbols: dict[str, set[str]] = {}
    for crate in sorted(dependencies("aarch64-apple-darwin")):
        if framework := FRAMEWORK_OF_CRATE.get(crate.name):
            symbols.setdefault(framework, set()).update(declared_symbols(crate))
    return {
        framework: STUB.format(framework=framework, symbols=", ".join(sorted(names)))
        for framework, names in symbols.items()
    }


def main(parent: Path) -> None:
    stubs = render_stubs()
    folder = parent / hashlib.sha256("".join(stubs.values()).encode()).hexdigest()[:16]
    for framework, stub in stubs.items():
        file = folder / f"{framework}.framework" / f"{framework}.tbd"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(stub, encoding="utf-8")
    print(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
