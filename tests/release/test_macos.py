"""The macOS binary, as far as it can be checked without starting it."""

import hashlib
import re
import unittest

import mach_o
from release import MACOS, llvm

ARCHITECTURES = ["arm64", "x86_64"]

# By Apple's naming rules, and so independent of how the stubs are made.
LIBRARY_OF_PREFIX = {"CF": "CoreFoundation", "Sec": "Security", "SC": "SystemConfiguration"}

SYSTEM_LIBRARIES = {
    "/usr/lib/libSystem.B.dylib",
    "/usr/lib/libcharset.1.dylib",
    "/usr/lib/libiconv.2.dylib",
    *(f"/System/Library/Frameworks/{name}.framework/Versions/A/{name}" for name in LIBRARY_OF_PREFIX.values()),
}


def home_of(symbol):
    if prefix := re.match(r"_k?(CF|Sec|SC)[A-Z]", symbol):
        return LIBRARY_OF_PREFIX[prefix[1]]
    return "libiconv" if symbol.startswith("_iconv") else "libSystem"


def describe(architecture, *options):
    return llvm("objdump", "--macho", f"--arch={architecture}", *options, MACOS)


class MacOsBinary(unittest.TestCase):
    def test_holds_both_architectures(self):
        self.assertEqual(sorted(mach_o.slices(MACOS.read_bytes())), ARCHITECTURES)

    def test_each_signature_covers_every_page(self):
        for architecture, program in mach_o.slices(MACOS.read_bytes()).items():
            with self.subTest(architecture):
                signature = mach_o.signature(program)
                self.assertEqual(signature.identifier, "sevdesk-mcp")
                self.assertEqual(signature.covered_bytes, signature.offset)
                code, size = program[: signature.offset], signature.page_bytes
                hashes = [hashlib.sha256(code[at : at + size]).digest() for at in range(0, len(code), size)]
                self.assertTrue(hashes == signature.page_hashes, "the page hashes do not match the code")

    def test_asks_for_no_more_than_macos_11(self):
        for architecture in ARCHITECTURES:
            with self.subTest(architecture):
                self.assertEqual(re.findall(r"minos (\S+)", describe(architecture, "--private-headers")), ["11.0"])

    def test_loads_only_system_libraries(self):
        for architecture in ARCHITECTURES:
            with self.subTest(architecture):
                loaded = set(re.findall(r"^\t(.+) \(compatibility", describe(architecture, "--dylibs-used"), re.M))
                self.assertIn("/usr/lib/libSystem.B.dylib", loaded)
                self.assertLessEqual(loaded, SYSTEM_LIBRARIES)

    def test_imports_each_symbol_from_its_own_library(self):
        """A symbol in the wrong stub still links, and would fail only on a Mac."""
        for architecture in ARCHITECTURES:
            with self.subTest(architecture):
                tables = describe(architecture, "--bind", "--lazy-bind")
                imports = re.findall(r"^__\w+ +__\w+ +0x\w+ +(?:pointer +-?\d+ +)?(\S+) +(\S+)", tables, re.M)
                self.assertLessEqual(set(LIBRARY_OF_PREFIX.values()), {library for library, _ in imports})
                self.assertEqual([(library, name) for library, name in imports if library != home_of(name)], [])
