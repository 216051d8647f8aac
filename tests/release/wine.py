"""A throwaway Windows for the exe."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from release import output_of


@contextmanager
def fresh_prefix():
    """Yields the environment to run Wine in, which has none of the developer's own settings."""
    with tempfile.TemporaryDirectory() as home:
        prefix = Path(home, "prefix")
        environment = {
            "HOME": home,
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # Otherwise Wine offers to download its .NET and its browser engine.
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
        }
        quietly = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        prefix.mkdir()
        # Wine's services would otherwise start with each command, and hold on to its pipes.
        subprocess.run(["wineserver", "--persistent"], check=True, **quietly)
        try:
            subprocess.run(["wine", "wineboot", "--init"], check=True, timeout=300, **quietly)
            library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
            if not library.exists():
                source = Path(__file__).with_name("process_prng.c")
                output_of("x86_64-w64-mingw32-gcc", "-shared", "-o", library, source, "-ladvapi32")
            yield environment
        finally:
            # Both act on this prefix only.
            subprocess.run(["wineserver", "--kill"], check=False, **quietly)
            subprocess.run(["wineserver", "--wait"], check=False, **quietly)
