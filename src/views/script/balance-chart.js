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
function balanceChart({ asOf, balance }, { to, lowest, lowestWithUsualBusiness, weeks }, otherLines = {}) {
  const weekEnds = weeks.map((_, index) => (index + 1 < weeks.length ? plusDays(weeks[index + 1].from, -1) : to));
  const expected = weeks.map((week) => week.balance);
  // A lowest point is found by day, so it can lie between two weeks' ends.
  /** @type {Record<string, DayBalance | undefined>} */
  const lows = { expected: lowest, usual: otherLines.usual && lowestWithUsualBusiness };
  const lowBalances = Object.values(lows).flatMap((low) => low?.balance ?? []);
  const amounts = [balance, ...lowBalances, ...expected, ...Object.values(otherLines).flat()];
  if (amounts.every(isZero)) return undefined;
  const scale = scaleOf(amounts);
  const across = (/** @type {Day} */ day) =>
    ((Date.parse(day) - Date.parse(asOf)) / (Date.parse(to) - Date.parse(asOf))) * 100;
  const points = (/** @type {string} */ kind, /** @type {Amount[]} */ balances) =>
    [{ day: asOf, balance }, lows[kind] ?? [], balances.map((end, index) => ({ day: weekEnds[index], balance: end }))]
      .flat()
      .sort((one, other) => one.day.localeCompare(other.day))
      .map((stop) => `${across(stop.day)},${100 - scale(stop.balance)}`)
      .join(" ");

  const main = points("expected", expected);
  const floor = 100 - scale("0.00");
  // An inner drawing shows only what lies inside it, which parts the area at zero.
  const area = (/** @type {string} */ tone, /** @type {number} */ y, /** @type {number} */ height) =>
    height > 0 &&
    svgElement(
      "svg",
      { y: `${y}`, width: "100", height: `${height}`, viewBox: `0 ${y} 100 ${height}`, preserveAspectRatio: "none" },
      svgElement("polygon", { class: tone, points: `0,${floor} ${main} 100,${floor}` }),
    );
  const lines = svgElement(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    area("", 0, floor),
    area("loss", floor, 100 - floor),
    Object.entries(otherLines).map(([kind, balances]) =>
      svgElement("polyline", { class: kind, points: points(kind, balances) }),
    ),
    svgElement("polyline", { class: "expected", points: main }),
  );

  const dots = Object.values(lows).map((low) => {
    if (!low) return undefined;
    const dot = element("span", isNegative(low.balance) ? "dot loss" : "dot");
    dot.style.left = `${across(low.day)}%`;
    dot.style.bottom = `${scale(low.balance)}%`;
    return dot;
  });
  const zero = fill(zeroLine(scale), element("span", "", "0"));
  const middle = plusDays(asOf, Math.round((Date.parse(to) - Date.parse(asOf)) / DAY_MS / 2));
  const axis = element("div", "axis ends", [asOf, middle, to].map((day) => element("span", "", dayWithoutYear(day))));
  const description = say(
    `Expected balance until ${dayText(to)}, lowest on ${dayText(lowest.day)}`,
    `Erwarteter Kontostand bis ${dayText(to)}, am tiefsten am ${dayText(lowest.day)}`,
  );
  const chart = element("div", "balance-chart", element("div", "plot", lines, zero, dots), axis);
  return withAttributes(chart, { role: "img", "aria-label": description });
}

/**
 * A sample of a line or a colour, which makes a fact the chart's legend.
 * @param {string} kind
 */
function swatch(kind) {
  return element("span", `swatch ${kind}`);
}

/** @param {{balance: Amount, forecast?: Course}} position */
function belowZeroAlert({ balance, forecast: course }) {
  if (isNegative(balance)) return notice("danger", say("Below zero today.", "Schon heute im Minus."));
  if (!course?.firstDayBelowZero) return undefined;
  const [day, usual] = [dayText(course.firstDayBelowZero), course.lowestWithUsualBusiness];
  // Without new sales the balance of any healthy firm falls, so that alone is no cause for alarm.
  const tone = usual && !isNegative(usual.balance) ? "warning" : "danger";
  return notice(tone, say(`Without new sales, below zero on ${day}.`, `Ohne neue Umsätze am ${day} im Minus.`));
}
