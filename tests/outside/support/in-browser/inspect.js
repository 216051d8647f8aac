// Functions that Playwright runs inside a view. Each must stand alone, since only its own text is sent there.

/** What a reader sees, and how it is laid out. */
export function inspect() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const textOf = (node) => node?.textContent.replaceAll("\u00a0", " ").trim();
  const root = document.documentElement;
  const isShown = (node) => node.checkVisibility();
  const box = (node) => node.getBoundingClientRect();
  const isOutside = (node) => box(node).left < 0 || box(node).right > root.clientWidth;
  const isCut = (node) => box(node).right > box(node.closest(".detail, .name, dd, td, li") ?? root).right + 1;
  const scrolls = (node) => /auto|scroll/.test(getComputedStyle(node).overflow);
  const controls = all("button, a, summary").filter(isShown);
  const figures = all("dt")
    .filter(isShown)
    .map((term) => [term, term.nextSibling]);
  const bars = all(".bars > li")
    .filter(isShown)
    .map((bar) => [bar.children[0], bar.children[1]]);
  return {
    layout: root.dataset.layout,
    language: root.lang,
    title: textOf(document.querySelector("h1")),
    text: document.querySelector("main").innerText.replaceAll("\u00a0", " "),
    /** The figures of the summary, by their labels. */
    figures: Object.fromEntries([...figures, ...bars].map((pair) => pair.map(textOf))),
    lead: textOf(document.querySelector(".lead > .figure")),
    notices: all(".notice").map(textOf),
    hasChart: all(".chart").some(isShown),
    hidden: all("main [hidden]").length,
    controls: controls.map(textOf),
    smallControls: controls.filter((node) => Math.min(box(node).width, box(node).height) < 44).map(textOf),
    height: Math.ceil(box(document.body).height),
    overflow: root.scrollWidth - root.clientWidth,
    cutAmounts: all(".amount")
      .filter((node) => isShown(node) && (isOutside(node) || isCut(node)))
      .map(textOf),
    scrollers: all("main, main *").filter(scrolls).length,
    tags: [...new Set(all("main *").map((node) => node.localName))],
    colors: { text: getComputedStyle(document.body).color, background: getComputedStyle(root).backgroundColor },
    /** The main figure of each row that is no heading and no total, by the title of its section. */
    rows: Object.fromEntries(
      all("section").map((part) => [
        textOf(part.firstChild),
        all("tbody tr:not(.heading, .total) > .main", part).map(textOf),
      ]),
    ),
  };
}

/** Waits until nothing is loading any more. */
export function atRest() {
  return new Promise((resolve) => {
    const look = () => {
      const isBusy = document.querySelector(".loading") || /…/.test(document.querySelector(".pager")?.textContent);
      if (isBusy) setTimeout(look, 5);
      else resolve();
    };
    look();
  });
}

/** Presses a control that opens records, and returns the amounts that stand beside it. */
export function pressOpener(index) {
  const control = document.querySelectorAll(".opener:not(.outward)")[index];
  if (!control) return undefined;
  const amounts = [...control.closest("tr").querySelectorAll("td .amount")];
  const main = control.closest("tr").querySelector(".main .amount") ?? amounts[0];
  const pressed = { name: control.textContent, main: main.textContent, all: amounts.map((node) => node.textContent) };
  control.click();
  return pressed;
}

/** Presses the button with this label, and says whether there was one. */
export function pressButton(label) {
  const button = [...document.querySelectorAll("button")].find(({ textContent }) => textContent === label);
  button?.click();
  return button !== undefined;
}

/** A card is transparent, and axe-core cannot see the chat behind it, so the chat's colour is put in for the run. */
export async function runAxe(backdrop) {
  const { style } = document.body;
  if (document.documentElement.dataset.layout === "card") style.background = backdrop;
  const { violations, passes } = await window.axe.run({ iframes: false, resultTypes: ["violations"] });
  style.background = "";
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return { checked: passes.length, serious: serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`) };
}
