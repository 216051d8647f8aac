// The course of the bank balance over the coming weeks.

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Content[]} content
 */
function svgElement(tag, attributes, ...content) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), content);
}

/**
 * The lines stretch with the chart, while the labels are ordinary text that keeps its size.
 * @param {{asOf: Day, balance: Amount}} today
 * @param {Course} course
 * @param {Record<string, Amount[]>} otherLines The balances at each week's end, by the class of their line.
 */
function balanceChart({ asOf, balance }, { to, lowest, weeks }, otherLines = {}) {
  const weekEnds = weeks.map((_, index) => (index + 1 < weeks.length ? plusDays(weeks[index + 1].from, -1) : to));
  const expected = weeks.map((week) => week.balance);
  const scale = scaleOf([balance, lowest.balance, ...expected, ...Object.values(otherLines).flat()]);
  const across = (/** @type {Day} */ day) =>
    ((Date.parse(day) - Date.parse(asOf)) / (Date.parse(to) - Date.parse(asOf))) * 100;
  const atWeekEnds = (/** @type {Amount[]} */ balances) =>
    balances.map((amount, index) => ({ day: weekEnds[index], balance: amount }));
  const points = (/** @type {{day: Day, balance: Amount}[]} */ stops) =>
    [{ day: asOf, balance }, ...stops].map((stop) => `${across(stop.day)},${100 - scale(stop.balance)}`).join(" ");

  // The lowest point is found by day, so it can lie between two weeks' ends.
  const main = points([lowest, ...atWeekEnds(expected)].sort((one, other) => one.day.localeCompare(other.day)));
  const floor = 100 - scale("0.00");
  const lines = svgElement(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svgElement("polygon", { points: `0,${floor} ${main} 100,${floor}` }),
    Object.entries(otherLines).map(([kind, balances]) =>
      svgElement("polyline", { class: kind, points: points(atWeekEnds(balances)) }),
    ),
    svgElement("polyline", { class: "expected", points: main }),
  );

  const dot = element("span", isNegative(lowest.balance) ? "dot loss" : "dot");
  dot.style.left = `${across(lowest.day)}%`;
  dot.style.bottom = `${scale(lowest.balance)}%`;
  const zero = fill(zeroLine(scale), element("span", "", "0"));
  const middle = plusDays(asOf, Math.round((Date.parse(to) - Date.parse(asOf)) / DAY_MS / 2));
  const axis = element("div", "axis ends", [asOf, middle, to].map((day) => element("span", "", dayWithoutYear(day))));
  const description = say(
    `Expected balance until ${dayText(to)}, lowest on ${dayText(lowest.day)}`,
    `Erwarteter Kontostand bis ${dayText(to)}, am tiefsten am ${dayText(lowest.day)}`,
  );
  const chart = element("div", "balance-chart", element("div", "plot", lines, zero, dot), axis);
  return withAttributes(chart, { role: "img", "aria-label": description });
}

/**
 * A sample of a line or of the dot, which makes a fact the chart's legend.
 * @param {string} kind
 */
function swatch(kind) {
  return element("span", `swatch ${kind}`);
}

/** @param {Course | undefined} course */
function belowZeroAlert(course) {
  const day = course?.firstDayBelowZero && dayText(course.firstDayBelowZero);
  if (!day) return undefined;
  return notice("danger", say(`Below zero on ${day}, without new sales.`, `Ohne neue Umsätze am ${day} im Minus.`));
}
