"""The bundle for all systems, and the files beside it."""

import json
import os
import tempfile
import unittest
import zipfile
from pathlib import Path

import mach_o
from release import BINARIES, BUNDLE, DIST, LINUX, MACOS, NOTICES, REPOSITORY, WINDOWS, output_of

MEGABYTE = 1_000_000


def packed(path):
    with zipfile.ZipFile(BUNDLE) as bundle:
        return bundle.read(path)


class Bundle(unittest.TestCase):
    def test_packing_again_gives_the_same_bytes(self):
        with tempfile.TemporaryDirectory() as folder:
            for binary in BINARIES.values():
                Path(folder, binary.name).write_bytes(binary.read_bytes())
            output_of(REPOSITORY / "packaging/pack", LINUX, folder)
            self.assertTrue(Path(folder, BUNDLE.name).read_bytes() == BUNDLE.read_bytes(), "the bundles differ")

    def test_lists_the_three_platforms(self):
        manifest = json.loads(packed("manifest.json"))
        self.assertCountEqual(manifest["compatibility"]["platforms"], BINARIES)

    def test_holds_the_files_that_lie_beside_it(self):
        for path, file in {
            "server/linux-x86_64/sevdesk-mcp": LINUX,
            "server/win32/sevdesk-mcp.exe": WINDOWS,
            "server/darwin/sevdesk-mcp": MACOS,
            NOTICES.name: NOTICES,
        }.items():
            self.assertTrue(packed(path) == file.read_bytes(), f"{path} is not {file.name}")

    def test_checksums_cover_every_file(self):
        report = output_of("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=DIST)
        checked = [line.rpartition(":")[0] for line in report.splitlines()]
        self.assertCountEqual(checked, [file.name for file in (BUNDLE, NOTICES, *BINARIES.values())])

    def test_notices_cover_each_system_and_the_c_code(self):
        notices = NOTICES.read_text(encoding="utf-8")
        for part in (
            "\napple-native-keyring-store ",
            "\nwindows-native-keyring-store ",
            "\nzbus-secret-service-keyring-store ",
            "\naws-lc-sys ",
            "The OpenSSL Project",
            "Copyright notices for The Rust Standard Library",
            "Rich Felker",
        ):
            self.assertTrue(part in notices, f"{part.strip()} is missing")
        self.assertFalse("\nproptest " in notices, "a test dependency is listed")

    def test_binaries_name_no_folder_of_the_build_machine(self):
        cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
        build_cache = Path(output_of("rustc", "--print", "sysroot").strip()).parent
        for binary in BINARIES.values():
            content = binary.read_bytes()
            for folder in (REPOSITORY / "src", cargo_home, build_cache):
                self.assertFalse(f"{folder}/".encode() in content, f"{binary.name} names {folder}")

    def test_sizes_stay_within_their_limits(self):
        programs = {"Linux x86_64": LINUX.read_bytes(), "Windows x86_64": WINDOWS.read_bytes()}
        programs |= {f"macOS {cpu}": program for cpu, program in mach_o.slices(MACOS.read_bytes()).items()}
        sizes = [(name, len(program), 28) for name, program in programs.items()]
        print()
        for name, size, limit in [*sizes, ("Bundle", BUNDLE.stat().st_size, 48)]:
            print(f"  {name:15} {size / MEGABYTE:6.2f} MB of {limit}", flush=True)
            with self.subTest(name):
                self.assertLess(size, limit * MEGABYTE)
