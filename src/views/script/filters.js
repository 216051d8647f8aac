// Reads what a report was narrowed to, and what it is grouped by, from the arguments of its call.

/**
 * The server takes a blank argument for none.
 * @param {Arguments | undefined} args
 * @param {string} key
 */
function argument(args, key) {
  return String(args?.[key] ?? "").trim() || undefined;
}

/**
 * The server is lenient about the spelling of a choice, so "costCentre" is "cost_centre" here too.
 * @param {Arguments | undefined} args
 * @param {string} key
 * @param {string[]} choices
 */
function chosen(args, key, choices) {
  const letters = (/** @type {string} */ word) => word.toLowerCase().replace(/[^a-z]/g, "");
  return choices.find((choice) => letters(choice) === letters(argument(args, key) ?? ""));
}

/**
 * The arguments that ask another report about the same records.
 * @param {Answer<Covering>} answer
 */
function sameScope({ result, args }) {
  return { from: result.from, to: result.to, tag: argument(args, "tag"), costCentre: argument(args, "costCentre") };
}

/**
 * The period and the filters in words, so that nobody takes a share for the whole business.
 * @param {Answer<Covering>} answer
 */
function scopeText(answer) {
  const { tag, costCentre } = sameScope(answer);
  const parts = [
    coverageText(answer.result),
    tag && `Tag ${tag}`,
    costCentre && say("Cost centre ", "Kostenstelle ") + costCentre,
    argument(answer.args, "contactId") && say("one contact only", "nur ein Kontakt"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * The filter that narrows a report to one of its groups by tag or cost centre. A report takes only one tag, and a name
 * that was cut or withheld would not be found again.
 * @param {Arguments | undefined} args
 * @param {string | undefined} grouping
 * @param {Group} group
 */
function labelFilter(args, grouping, { key, name }) {
  if (!/^\d+$/.test(key)) return undefined;
  if (grouping === "cost_centre") return { costCentre: name && isWhole(name) ? name : key };
  return grouping === "tag" && name && isWhole(name) && !argument(args, "tag") ? { tag: name } : undefined;
}

/** @param {string} name */
function isWhole(name) {
  return fromBooks(name) === name;
}
