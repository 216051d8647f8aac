// The pieces that views are put together from.

/**
 * The one figure that a view is about.
 * @param {Content} label
 * @param {Content} figure
 * @param {Content} [detail]
 * @param {boolean} [isBad]
 */
function lead(label, figure, detail, isBad) {
  return element(
    "dl",
    "lead",
    element("dt", "", label),
    element("dd", isBad ? "figure bad" : "figure", figure),
    detail && element("dd", "detail", detail),
  );
}

/**
 * @param {Content} label
 * @param {Content} figure
 * @param {{detail?: Content, isBad?: boolean}} [options]
 */
function fact(label, figure, { detail, isBad } = {}) {
  return element(
    "div",
    "fact",
    element("dt", "", label),
    element("dd", isBad ? "figure bad" : "figure", figure),
    detail && element("dd", "detail", detail),
  );
}

/**
 * @param {"warning" | "danger"} tone
 * @param {Content[]} content
 */
function notice(tone, ...content) {
  return element("p", `notice ${tone}`, content);
}

/**
 * @param {string} tone
 * @param {Content} label
 */
function badge(tone, label) {
  return element("span", `badge ${tone}`, label);
}

/** @param {Content[]} content */
function remark(...content) {
  return element("p", "remark", content);
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
function section(title, ...content) {
  return element("section", "", element("h2", "", title), content);
}

/**
 * Sets sections side by side where there is room.
 * @param {Content[]} sections
 */
function sideBySide(...sections) {
  return sections.some(Boolean) && element("div", "side-by-side", sections);
}

/** @param {Content[]} entries */
function bullets(entries) {
  return element("ul", "bullets", entries.map((entry) => element("li", "", entry)));
}

/**
 * @param {string} label
 * @param {Content} content
 */
function folded(label, content) {
  return element("details", "", element("summary", "", label), content);
}
