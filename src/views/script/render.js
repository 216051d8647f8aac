// Draws the current sheet, as a card in the chat or in full.

const viewElement = /** @type {HTMLElement} */ (document.getElementById("view"));

/** @returns {HTMLElement[]} */
function allControls() {
  return [.../** @type {NodeListOf<HTMLElement>} */ (viewElement.querySelectorAll("button, a, summary"))];
}

function focusedControl() {
  return allControls().findIndex((control) => control === document.activeElement);
}

/** Everything is drawn anew, so the user's place in the page is put back afterwards. */
function render(place = { scrollY: window.scrollY, control: focusedControl() }) {
  if (layout() === "card") state.sheets.length = 1;
  document.documentElement.dataset.layout = layout();
  const sheet = currentSheet();
  viewElement.className = "";
  viewElement.replaceChildren();
  try {
    fill(viewElement, sheetContent(sheet));
  } catch (error) {
    // A host may have kept this page from an earlier version, which does not know the shape of today's result.
    console.error(error);
    fill(viewElement, [sheetHeader(sheet, undefined), unreadablePlaceholder(sheet)]);
  }
  window.scrollTo(0, place.scrollY);
  allControls()[place.control]?.focus({ preventScroll: true });
  if (isInChat) reportSize();
}

/** For a change that the user asked for. The focus tells a screen reader where they now are. */
function renderFromTop() {
  render({ scrollY: 0, control: -1 });
  viewElement.querySelector("h1")?.focus({ preventScroll: layout() !== "unfolded" });
}

/**
 * @param {Sheet} sheet
 * @returns {Content}
 */
function sheetContent(sheet) {
  const instead = placeholderFor(sheet);
  if (instead) return [sheetHeader(sheet, undefined), instead];
  const { view, pages, args, origin } = sheet;
  const answer = { result: pages[0], pages, args, origin };
  const top = [sheetHeader(sheet, view.subtitle(answer)), warnings(view, answer), summaryBlock(view.summary(answer))];
  const action = (/** @type {string} */ label, /** @type {() => unknown} */ act) =>
    element("div", "actions", button("action", label, act));
  const isLacking = isIncomplete(pages);
  const content =
    layout() === "card"
      ? [top, action(say("Show details", "Details anzeigen"), showDetails)]
      : [
          top,
          isLacking && notes(pages),
          view.sections(answer),
          element("footer", "", !isLacking && notes(pages), smallPrint(pages)),
          layout() === "unfolded" && action(say("Hide details", "Details ausblenden"), hideDetails),
        ];
  viewElement.classList.toggle("incomplete", isLacking);
  return content;
}

/**
 * @param {Sheet} sheet
 * @param {string | undefined} subtitle
 * @returns {Content}
 */
function sheetHeader({ view, args, origin, pages }, subtitle) {
  const title = origin?.title ?? view.title(args);
  const scope = [fromBooks(setup.report?.company), subtitle].filter(Boolean).join(" · ");
  document.title = [title, scope].filter(Boolean).join(" · ");
  const heading = withAttributes(element("h1", "", title), { tabindex: "-1" });
  const canPrint = layout() === "page" && subtitle !== undefined;
  return [
    origin && button("back", say("Back", "Zurück"), goBack),
    element(
      "header",
      "",
      heading,
      element("div", "badges", badges([...state.sheets[0].pages, ...pages])),
      scope && element("p", "subtitle", scope),
      canPrint && button("action", say("Print", "Drucken"), () => window.print()),
    ),
  ];
}

/** @param {Summary} summary */
function summaryBlock({ lead: figure, alert, chart, facts = [] }) {
  return [
    alert,
    element(
      "div",
      "summary",
      figure,
      chart && element("div", "chart", chart),
      facts.some(Boolean) && element("dl", "facts", facts),
    ),
  ];
}
