// Tables. Where one is too narrow for its columns, the style sheet sets each row on two lines.

/**
 * @param {string} nameLabel The heading of the first column.
 * @param {Column[]} columns The other columns.
 * @param {Row[]} rows
 */
function table(nameLabel, columns, rows) {
  const heading = (/** @type {Column} */ { label, kind }) =>
    kind === "bar" ? element("td", kind) : withAttributes(element("th", kind ?? "", label), { scope: "col" });
  const head = element("thead", "", element("tr", "", [{ label: nameLabel }, ...columns].map(heading)));
  const body = element("tbody", "", rows.map((row) => tableRow(columns, row)));
  const hasControls = body.querySelector(".opener") !== null;
  const hasSeveralColumns = columns.filter(({ kind }) => kind !== "bar").length > 1;
  const classes = `${hasSeveralColumns ? "columns" : "plain"} ${hasControls ? "with-controls" : ""}`;
  return element("div", "table", element("table", classes, head, body));
}

/**
 * A table of names with one figure each, which needs no headings.
 * @param {Row[]} rows
 */
function figureList(rows) {
  return table(say("Item", "Posten"), [{ label: say("Amount", "Betrag"), kind: "main" }], rows);
}

/**
 * @param {Column[]} columns
 * @param {Row} row
 */
function tableRow(columns, { name, detail, cells, drill, link, kind }) {
  const words = element("span", "words", element("span", "name", name), detail && element("span", "detail", detail));
  const control = recordsOpener(words, drill) ?? recordLink(words, link);
  const cell = (/** @type {Column} */ column, /** @type {number} */ index) =>
    withAttributes(element("td", column.kind ?? "", cells[index]), { "data-label": column.label });
  const header = withAttributes(element("th", "", control ?? words), { scope: "row" });
  return element("tr", kind ?? "", header, columns.map(cell));
}

/** @type {Column} */
const BAR_COLUMN = { label: "", kind: "bar" };

/**
 * @param {string} english
 * @param {string} german
 * @returns {Column}
 */
function mainColumn(english, german) {
  return { label: say(english, german), kind: "main" };
}

/**
 * @param {string} english
 * @param {string} german
 * @returns {Column}
 */
function figureColumn(english, german) {
  return { label: say(english, german), kind: "figure" };
}

/**
 * @param {string} english
 * @param {string} german
 * @returns {Column}
 */
function textColumn(english, german) {
  return { label: say(english, german) };
}
