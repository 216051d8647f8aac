"""The Windows exe: what it imports, and how it runs under Wine."""

import json
import re
import subprocess
import unittest
from contextlib import contextmanager
from pathlib import Path

import mcp_client
import wine
from release import LINUX, WINDOWS, llvm, output_of

TOKEN = "0123456789abcdef0123456789abcdef"
COMPANY = "Musterwerk"

# All part of Windows 10, as are the api-ms-win-* sets.
SYSTEM_DLLS = {
    "advapi32.dll",
    "bcrypt.dll",
    "bcryptprimitives.dll",
    "combase.dll",
    "crypt32.dll",
    "kernel32.dll",
    "ntdll.dll",
    "ole32.dll",
    "oleaut32.dll",
    "shell32.dll",
    "user32.dll",
    "userenv.dll",
    "ws2_32.dll",
}


@contextmanager
def practice_api():
    with subprocess.Popen([LINUX, "practice-api"], env={}, stdout=subprocess.PIPE, text=True) as api:
        try:
            base_url = api.stdout.readline().strip()
            assert base_url.startswith("http://127.0.0.1:"), "a check must never reach the real sevDesk"
            yield base_url
        finally:
            api.terminate()


class Imports(unittest.TestCase):
    def test_only_system_dlls(self):
        table = llvm("readobj", "--coff-imports", WINDOWS)
        imported = {name.lower() for name in re.findall(r"^ +Name: (\S+)", table, re.M)}
        self.assertIn("kernel32.dll", imported)
        self.assertLessEqual({name for name in imported if not name.startswith("api-ms-win-")}, SYSTEM_DLLS)


class UnderWine(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.environment = cls.enterClassContext(wine.fresh_prefix())
        cls.environment["SEVDESK_BASE_URL"] = cls.enterClassContext(practice_api())

    def run_exe(self, *arguments, stdin=""):
        return output_of("wine", WINDOWS, *arguments, env=self.environment, input=stdin)

    def serve(self, *arguments, **settings):
        return mcp_client.connect(["wine", WINDOWS, "serve", *arguments], self.environment | settings)

    def test_shakes_hands_and_answers_from_the_practice_company(self):
        with self.serve("--practice") as client:
            self.assertEqual(client.server_name, "sevdesk-mcp")
            self.assertIn("sevdesk_invoices_list", [tool["name"] for tool in client.request("tools/list")["tools"]])
            overdue = client.call("sevdesk_invoices_list", status="overdue")
        self.assertIs(overdue["practice"], True)
        self.assertTrue(overdue["items"])

    def test_keeps_a_token_in_the_credential_manager(self):
        self.run_exe("token", "set", stdin=f"{TOKEN}\r\n")
        credentials = output_of("wine", "reg", "query", r"HKCU\Software\Wine\Credential Manager", env=self.environment)
        self.assertIn("sevdesk-mcp", credentials)
        self.assertIn(COMPANY, self.run_exe("token", "check"))
        with self.serve() as client:
            self.assertTrue(client.call("sevdesk_invoices_list")["items"])

        self.assertIn("Removed", self.run_exe("token", "delete"))
        with self.assertRaisesRegex(AssertionError, "there is no token"):
            self.run_exe("token", "check")

    def test_obeys_the_restrictions_in_program_data(self):
        file = Path(self.environment["WINEPREFIX"], "drive_c/ProgramData/sevdesk-mcp/restrictions.toml")
        file.parent.mkdir()
        file.write_bytes(b'withhold = ["private_transactions"]\r\n')
        self.addCleanup(file.unlink)
        with self.serve("--practice") as client:
            info = client.call("sevdesk_account_info")
        self.assertEqual([entry["scope"] for entry in info["restrictions"]], ["machine"])
        self.assertEqual(info["withhold"], ["private_transactions"])

    def test_writes_a_draft_under_lock_and_logs_it(self):
        log = r"C:\Büro Müller\audit.jsonl"
        log_on_linux = Path(self.environment["WINEPREFIX"], "drive_c/Büro Müller/audit.jsonl")
        log_on_linux.parent.mkdir()
        with self.serve(SEVDESK_API_TOKEN=TOKEN, SEVDESK_ALLOW="write", SEVDESK_AUDIT_LOG=log) as client:
            customer = client.call("sevdesk_contacts_search", query="Müller", category="customer")["items"][0]
            position = {"name": "Beratung", "quantity": 8, "price": "95.00", "taxRate": 19, "unit": "hour"}
            draft = client.call("sevdesk_invoice_create_draft", contactId=customer["id"], positions=[position])
            self.assertEqual(client.call("sevdesk_activity")["items"][0]["outcome"], "done")
        self.assertEqual(draft["status"], "done")
        events = [json.loads(line)["event"] for line in log_on_linux.read_bytes().splitlines()]
        self.assertEqual(events, ["executing", "executed"])
        self.assertIn("intact: 2 lines", self.run_exe("audit", "verify", log))
