"""The files under test, and the tools that read them."""

import os
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
DIST = Path(os.environ.get("DIST_DIR", REPOSITORY / "dist")).resolve()

BUNDLE = DIST / "sevdesk-mcp.mcpb"
NOTICES = DIST / "THIRD-PARTY-NOTICES.txt"
LINUX = DIST / "sevdesk-mcp-linux-x86_64"
WINDOWS = DIST / "sevdesk-mcp-windows-x86_64.exe"
MACOS = DIST / "sevdesk-mcp-macos-universal"
BINARIES = {"linux": LINUX, "win32": WINDOWS, "darwin": MACOS}


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)
    assert result.returncode == 0, f"{command} ended with {result.returncode}: {result.stdout}{result.stderr}"
    return result.stdout


def llvm(tool, *arguments):
    """Runs one of the LLVM tools that come with the pinned Rust."""
    folder = Path(output_of("rustc", "--print", "target-libdir").strip()).parent / "bin"
    return output_of(folder / f"llvm-{tool}", *arguments)
