"""Usage: notices.py RUST_DOC_FOLDER ZIG_FOLDER TARGET…

Prints the licence notices of the third-party code in the executables for these targets.
"""

import html
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from crates import Crate, dependencies

INTRODUCTION = """\
Third-party notices for sevdesk-mcp

The executables are built with the software below; not every part is in every one of them.
Each part is unmodified, and its source code is available from the address given.
Licence texts are numbered and follow the list. A text that several parts share appears once.
"""

RULE = "=" * 79
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    name: str
    licence: str
    source: str
    texts: list[str]


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip("\n")


def read_html(file: Path) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", "", read(file)))
    return re.sub(r"\n\s*\n", "\n\n", text).strip()


def declared_text(crate: Crate, rust_doc: Path) -> str:
    """For a crate that names its licence and was published without the text."""
    choices = re.split(r" OR |/", crate.licence or "")
    for name in ("Apache-2.0", "MIT"):
        if name in choices:
            return f"Copyright the authors of {crate.name}\n\n{read(rust_doc / 'licenses' / f'{name}.txt')}"
    sys.exit(f"{crate.name} {crate.version} ships no licence text, so its notice cannot be written.")


def crate_part(crate: Crate, rust_doc: Path) -> Part:
    # Subfolders count too: aws-lc-sys, for one, keeps the licences of its C code there.
    files = sorted(
        file
        for file in crate.folder.rglob("*")
        if LICENCE_FILE.match(file.name) and file.is_file() and file.suffix != ".rs"
    )
    return Part(
        f"{crate.name} {crate.version}",
        crate.licence or "see its texts",
        crate.repository or "the published Rust crate of this name",
        [read(file) for file in files] or [declared_text(crate, rust_doc)],
    )


def runtime_parts(rust_doc: Path, zig: Path, targets: list[str]) -> Iterator[Part]:
    """What the compiler and the linker add."""
    rust_texts = [read_html(rust_doc / "COPYRIGHT-library.html")]
    rust_texts += [read(rust_doc / "licenses" / f"{name}.txt") for name in ("MIT", "Apache-2.0", "Unicode-3.0")]
    yield Part("The Rust standard library", "MIT OR Apache-2.0", "https://github.com/rust-lang/rust", rust_texts)
    yield Part("Zig runtime libraries", "MIT", "https://ziglang.org", [read(zig / "LICENSE")])
    unwind = read(zig / "lib/libunwind/LICENSE.TXT")
    yield Part("LLVM libunwind", "Apache-2.0 WITH LLVM-exception", "https://llvm.org", [unwind])
    if any(target.endswith("-musl") for target in targets):
        yield Part("musl", "MIT", "https://musl.libc.org", [read(zig / "lib/libc/musl/COPYRIGHT")])
    if any(target.endswith("-gnullvm") for target in targets):
        mingw = read(zig / "lib/libc/mingw/COPYING")
        yield Part("mingw-w64 runtime", "see its text", "https://www.mingw-w64.org", [mingw])


def render(parts: list[Part]) -> str:
    numbers: dict[str, int] = {}
    sections = [INTRODUCTION]
    for part in parts:
        own = sorted({numbers.setdefault(text, len(numbers) + 1) for text in part.texts})
        references = ", ".join(map(str, own))
        sections.append(f"{part.name}\n  Licence: {part.licence}\n  Source: {part.source}\n  Texts: {references}\n")
    sections += [f"{RULE}\nText {number}\n{RULE}\n{text}\n" for text, number in numbers.items()]
    return "\n".join(sections)


def main(rust_doc: Path, zig: Path, targets: list[str]) -> None:
    crates = sorted({crate for target in targets for crate in dependencies(target)})
    parts = [*(crate_part(crate, rust_doc) for crate in crates), *runtime_parts(rust_doc, zig, targets)]
    sys.stdout.buffer.write(render(parts).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
