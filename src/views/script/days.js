// Shows days and periods. A day has no time zone, so all of this is done in UTC.

const DAY_MS = 86_400_000;

/**
 * @param {string} day A day or a month.
 * @param {"long" | "short"} length
 */
function monthName(day, length) {
  const format = new Intl.DateTimeFormat(state.language, { month: length, timeZone: "UTC" });
  return format.format(Date.parse(`${day.slice(0, 7)}-01`));
}

/** @param {Day} day */
function dayText(day) {
  const [year, month, date] = day.split("-");
  return say(`${date.replace(/^0/, "")}\u00a0${monthName(day, "short")}\u00a0${year}`, `${date}.${month}.${year}`);
}

/** @param {Day} day */
function dayWithoutYear(day) {
  return dayText(day).slice(0, -4).trim();
}

/** @param {Day} day */
function asOfText(day) {
  return say("As of ", "Stand ") + dayText(day);
}

/**
 * @param {Day} day
 * @param {number} days
 */
function plusDays(day, days) {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/**
 * The first and the last day of "2026", "2026-Q2" or "2026-06".
 * @param {string} period
 */
function daysOf(period) {
  const parts = /^(\d{4})(?:-Q([1-4])|-(\d\d))?$/.exec(period);
  if (!parts) return undefined;
  const [, year, quarter, month] = parts;
  const [first, months] = quarter ? [Number(quarter) * 3 - 3, 3] : month ? [Number(month) - 1, 1] : [0, 12];
  const start = (/** @type {number} */ index) => new Date(Date.UTC(Number(year), index)).toISOString().slice(0, 10);
  return { from: start(first), to: plusDays(start(first + months), -1) };
}

/**
 * The year, the quarter and the month that a day is in.
 * @param {Day} day
 */
function periodsAround(day) {
  const year = day.slice(0, 4);
  return [year, `${year}-Q${Math.ceil(Number(day.slice(5, 7)) / 3)}`, day.slice(0, 7)];
}

/** @param {string} period */
function periodName(period) {
  const [year, part] = period.split("-");
  if (!part || !daysOf(period)) return period;
  if (part.startsWith("Q")) return say(`${part} ${year}`, `${part[1]}. Quartal ${year}`);
  return `${monthName(period, "long")} ${year}`;
}

/** @param {Covering} covering */
function coverageText({ from, to }) {
  if (!from) return to ? say("Until ", "Bis ") + dayText(to) : say("All time", "Gesamter Zeitraum");
  if (!to) return say("From ", "Ab ") + dayText(from);
  const whole = periodsAround(from).find((period) => daysOf(period)?.from === from && daysOf(period)?.to === to);
  return whole ? periodName(whole) : `${dayText(from)} – ${dayText(to)}`;
}
