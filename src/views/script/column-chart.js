// Columns over time.

const MAX_AXIS_LABELS = 12;

/**
 * @param {{key: string, net: Amount}[]} groups Months, quarters or years, in their order.
 * @param {string} description
 * @param {string} [tone]
 */
function columnChart(groups, description, tone = "") {
  const amounts = new Map(groups.map(({ key, net }) => [key, net]));
  const scale = scaleOf([...amounts.values()]);
  const periods = periodsBetween(groups[0].key, groups[groups.length - 1].key);
  const column = (/** @type {string} */ period) => {
    const amount = amounts.get(period) ?? "0.00";
    const drawn = element("span", `mark ${isNegative(amount) ? "loss" : tone}`);
    drawn.style.bottom = `${Math.min(scale("0.00"), scale(amount))}%`;
    drawn.style.height = `${Math.abs(scale(amount) - scale("0.00"))}%`;
    const slot = element("span", "slot", !isZero(amount) && drawn);
    if (amounts.has(period)) slot.title = `${periodName(period)}: ${money(amount).textContent}`;
    return slot;
  };
  const chart = element("div", "column-chart", element("div", "plot", zeroLine(scale), periods.map(column)));
  return withAttributes(fill(chart, timeAxis(periods)), { role: "img", "aria-label": description });
}

/** @param {(amount: Amount) => number} scale */
function zeroLine(scale) {
  const line = element("span", "zero");
  line.style.bottom = `${scale("0.00")}%`;
  return line;
}

/**
 * A result has no group for a period without records, but the chart has to leave a gap for it.
 * @param {string} first
 * @param {string} last
 */
function periodsBetween(first, last) {
  const kind = periodsAround(daysOf(first)?.from ?? "").indexOf(first);
  const periods = [];
  for (let period = first; period <= last; ) {
    periods.push(period);
    if (period === last) break;
    period = periodsAround(plusDays(daysOf(period)?.to ?? "", 1))[kind];
  }
  return periods;
}

/**
 * Names each period if they are few, and otherwise the first and the last. A narrow chart hides every other name.
 * @param {string[]} periods
 */
function timeAxis(periods) {
  const [first, last] = [periods[0], periods[periods.length - 1]];
  if (periods.length > MAX_AXIS_LABELS) {
    return element("div", "axis ends", [first, last].map((period) => element("span", "", periodName(period))));
  }
  const label = (/** @type {string} */ period) => {
    const [year, part] = period.split("-");
    if (!part) return year;
    if (!part.startsWith("Q")) return monthName(period, "short");
    return periods.length <= 6 && !first.startsWith(last.slice(0, 4)) ? `${part}/${year.slice(2)}` : part;
  };
  const labels = periods.map((period) => element("span", "", label(period)));
  return element("div", periods.length > 6 ? "axis crowded" : "axis", labels);
}
