// Picks the German or the English words.

/**
 * @template Words
 * @param {Words} english
 * @param {Words} german
 */
function say(english, german) {
  return state.language === "de" ? german : english;
}

/**
 * A code that a later server adds is shown as it is.
 * @param {Wording} wording
 * @param {string} code
 */
function worded(wording, code) {
  return Object.hasOwn(wording, code) ? say(...wording[code]) : code.replaceAll("_", " ");
}

/**
 * @param {number} count
 * @param {[one: string, many: string]} english
 * @param {[one: string, many: string]} german
 */
function counted(count, english, german) {
  return `${withThousands(String(count))} ${say(english, german)[count === 1 ? 0 : 1]}`;
}

/**
 * Marks a text that was written for the model, and so exists only in English.
 * @param {string} text
 */
function inEnglish(text) {
  const pieces = text.split("`").map((piece, index) => (index % 2 ? element("code", "", piece) : piece));
  return withAttributes(element("span", "", pieces), { lang: "en" });
}

/**
 * The same, where no heading has said that it is English.
 * @param {string} text
 * @returns {Content}
 */
function quotedInEnglish(text) {
  return [say("", "Auf Englisch: "), inEnglish(text)];
}

/**
 * A name or a text from the books, without the English marks for what was withheld or cut.
 * @param {string | undefined} text
 */
function fromBooks(text) {
  return text
    ?.replace(/\[withheld: \w+\]/g, say("[withheld]", "[zurückgehalten]"))
    .replace(/ \[\d+ more characters\]$/, "");
}

/** @param {string | undefined} name */
function nameOrNone(name) {
  return fromBooks(name) ?? say("No name", "Ohne Namen");
}
