// Bars that lie beside their figures.

/**
 * Gives each amount its place from 0 to 100 on an axis that always holds zero. Only here does an amount become a
 * float, and only to be drawn.
 * @param {Amount[]} amounts
 */
function scaleOf(amounts) {
  const values = amounts.map(Number);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  return (/** @type {Amount} */ amount) => ((Number(amount) - least) / (most - least || 1)) * 100;
}

/**
 * @param {(amount: Amount) => number} scale
 * @param {Amount} end
 * @param {string} [tone]
 * @param {Amount} [start]
 */
function bar(scale, end, tone, start = "0.00") {
  const drawn = element("span", `mark ${tone ?? (scale(end) < scale(start) ? "loss" : "")}`);
  drawn.style.left = `${Math.min(scale(start), scale(end))}%`;
  drawn.style.width = `${Math.abs(scale(end) - scale(start))}%`;
  return withAttributes(element("span", "track", end !== start && drawn), { "aria-hidden": "true" });
}

/** @param {BarRow[]} rows */
function barChart(rows) {
  const scale = scaleOf(rows.flatMap(({ amount, span }) => span ?? amount));
  const row = (/** @type {BarRow} */ { label, amount, tone, span = ["0.00", amount] }) =>
    element(
      "li",
      isZero(amount) ? "nothing" : "",
      element("span", "name", label),
      money(amount),
      bar(scale, span[1], tone ?? (isNegative(amount) ? "loss" : ""), span[0]),
    );
  return element("ul", "bars", rows.map(row));
}

/**
 * Shows one amount, what is taken off it, and what remains.
 * @param {BarRow} whole
 * @param {BarRow} less
 * @param {BarRow} rest
 */
function subtractionChart(whole, less, rest) {
  const chart = barChart([whole, { ...less, tone: "spent", span: [rest.amount, whole.amount] }, rest]);
  chart.classList.add("subtraction");
  return chart;
}
