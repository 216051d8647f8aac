"""The Linux binary. tests/outside runs it; this only reads it."""

import re
import unittest

from release import LINUX, llvm


class LinuxBinary(unittest.TestCase):
    def test_is_static(self):
        segments = set(re.findall(r"Type: (PT_\w+)", llvm("readobj", "--program-headers", LINUX)))
        self.assertIn("PT_LOAD", segments)
        self.assertEqual(segments & {"PT_INTERP", "PT_DYNAMIC"}, set())
