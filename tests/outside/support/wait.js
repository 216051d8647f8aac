import { setTimeout as sleep } from "node:timers/promises";

const MAX_WAIT_MS = 30_000;

/** Polls until `probe` returns something, and returns that. */
export async function waitFor(what, probe) {
  const deadline = Date.now() + MAX_WAIT_MS;
  while (Date.now() < deadline) {
    const found = await probe();
    if (found) return found;
    await sleep(25);
  }
  throw new Error(`gave up waiting for ${what}`);
}
