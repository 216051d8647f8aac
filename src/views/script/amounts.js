// Shows amounts. They stay strings all the way, so each has exactly the digits of the tool's text.

/** @param {string} digits */
function withThousands(digits) {
  return digits.replace(/\B(?=(\d{3})+$)/g, say(",", "."));
}

/**
 * @param {Amount} amount
 * @param {string} currency
 */
function money(amount, currency = "EUR") {
  const parts = /^(-?)(\d+)\.(\d+)$/.exec(amount);
  if (!parts) throw new TypeError("A result holds something else where an amount belongs.");
  const [, minus, whole, cents] = parts;
  const digits = `${minus && "−"}${withThousands(whole)}${say(".", ",")}${cents}`;
  return element("span", "amount", `${digits}\u00a0${currency === "EUR" ? "€" : currency}`);
}

/** @param {Amount | undefined} amount */
function moneyIfAny(amount) {
  return amount !== undefined && money(amount);
}

/**
 * Leaves a cell empty for nothing, so that a table of mostly zeros can be read.
 * @param {Amount} amount
 */
function moneyUnlessZero(amount) {
  return !isZero(amount) && money(amount);
}

/** @param {string} rate */
function percent(rate) {
  return `${rate.replace(".", say(".", ","))}\u00a0%`;
}

/** @param {Amount} amount */
function isZero(amount) {
  return !/[1-9]/.test(amount);
}

/** @param {Amount} amount */
function isNegative(amount) {
  return amount.startsWith("-");
}

/** @param {Amount} amount */
function withOtherSign(amount) {
  if (isZero(amount)) return amount;
  return isNegative(amount) ? amount.slice(1) : `-${amount}`;
}

/**
 * For comparing and checking. No figure that is shown comes from it.
 * @param {Amount} amount
 */
function inCents(amount) {
  return BigInt(amount.replace(".", ""));
}
