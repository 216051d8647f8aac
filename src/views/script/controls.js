// The controls inside a report. Each appears only where it can work.

const WEB_APP = "https://my.sevdesk.de/";

/**
 * Makes a label open the records behind its figure.
 * @param {Content} label
 * @param {Drill | undefined} drill
 */
function recordsOpener(label, drill) {
  if (!drill || !canCallTools()) return undefined;
  return button("opener", label, () => openRecords(drill));
}

/**
 * Makes a label open its record in sevDesk.
 * @param {Content} label
 * @param {string | undefined} link
 */
function recordLink(label, link) {
  if (!link?.startsWith(WEB_APP)) return undefined;
  const title = say("Open in sevDesk", "In sevDesk öffnen");
  if (!isInChat) {
    const attributes = { href: link, target: "_blank", rel: "noopener noreferrer", title };
    return withAttributes(element("a", "opener outward", label), attributes);
  }
  if (!state.hostCapabilities.openLinks) return undefined;
  // The host asks the user first, and their refusal needs no answer from us.
  const follow = () => askHost("ui/open-link", { url: link }).catch(() => undefined);
  return withAttributes(button("opener outward", label, follow), { title });
}

/**
 * Says that a list is only a part of the whole, and offers the next page.
 * @param {number} shown
 * @param {number | undefined} total
 */
function pager(shown, total) {
  const sheet = currentSheet();
  const hasNext = sheet.pages.at(-1)?.nextOffset !== undefined;
  if (!hasNext && (total === undefined || shown >= total)) return undefined;
  const [part, whole] = [shown, total].map((count) => withThousands(String(count)));
  const extent =
    total === undefined
      ? say(`The list goes on after these ${part}.`, `Die Liste geht nach diesen ${part} weiter.`)
      : say(`This list shows ${part} of ${whole}.`, `Diese Liste zeigt ${part} von ${whole}.`);
  const failure = sheet.nextPage === "failed" && say(" No more could be loaded.", " Weitere ließen sich nicht laden.");
  const isLoading = sheet.nextPage === "loading";
  const label = isLoading ? say("Loading …", "Wird geladen …") : say("Show more", "Weitere anzeigen");
  return element(
    "div",
    "pager",
    withAttributes(element("p", "", extent, failure), { role: "status" }),
    hasNext && sheet.args && canCallTools() && button("action", label, () => loadNextPage(sheet)),
  );
}
