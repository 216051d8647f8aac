// A real Secret Service of the check's own: gnome-keyring on a private session bus.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { repository } from "./binary.js";
import { scratchFolder } from "./scratch.js";
import { waitFor } from "./wait.js";

export async function startSecretService() {
  const home = scratchFolder("keyring");
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home };
  const script = join(repository, "tests/it/support/secret-service.sh");
  const session = spawn("dbus-run-session", ["--", "sh", script], { env, stdio: ["pipe", "pipe", "ignore"] });
  let printed = "";
  session.stdout.on("data", (chunk) => (printed += chunk));
  const address = await waitFor("the Secret Service", () => printed.match(/ (.+)\n/)?.[1]);

  // Read with libsecret's own tool, so that the program under test does not vouch for itself.
  const lookup = () => {
    const options = { env: { ...env, DBUS_SESSION_BUS_ADDRESS: address }, encoding: "utf8" };
    const found = spawnSync("secret-tool", ["lookup", "service", "sevdesk-mcp", "username", "default"], options);
    if (found.error) throw found.error;
    return found.stdout;
  };
  const stop = () => {
    session.stdin.end();
    return once(session, "exit");
  };
  return { address, lookup, stop };
}
