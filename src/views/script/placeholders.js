// What stands in a report's place while it has no figures.

/** @type {Wording} */
const ERROR_TEXTS = {
  validation: ["Something in the request was not right.", "An der Anfrage stimmte etwas nicht."],
  not_found: ["sevDesk has no such record.", "Diesen Eintrag gibt es in sevDesk nicht."],
  auth: ["There is no working connection to your sevDesk account.", "Ihr sevDesk-Konto ist nicht verbunden."],
  forbidden: ["This is not allowed here.", "Das ist hier nicht erlaubt."],
  timeout: ["sevDesk did not answer in time.", "sevDesk hat nicht rechtzeitig geantwortet."],
  network: ["sevDesk could not be reached.", "sevDesk war nicht erreichbar."],
  server: ["sevDesk reported a fault.", "sevDesk hat eine Störung gemeldet."],
};

/** Asking again would only bring these errors back. */
const LASTING_ERRORS = ["validation", "not_found", "forbidden"];
const MAX_ERROR_LENGTH = 240;

/**
 * @param {Sheet} sheet
 * @param {string} title
 * @param {Content} text
 * @param {boolean} mayRetry
 */
function placeholder(sheet, title, text, mayRetry) {
  const words = element("div", "placeholder", element("p", "title", title), text);
  const retry = mayRetry && sheet.args && canCallTools();
  return [
    withAttributes(words, { role: "status" }),
    retry && element("div", "actions", button("action", say("Try again", "Erneut versuchen"), () => load(sheet))),
  ];
}

function loadingPlaceholder() {
  const shapes = [1, 2, 3].map(() => element("span", "shape"));
  const words = remark(say("Reading the books …", "Die Buchhaltung wird gelesen …"));
  return withAttributes(element("div", "loading", shapes, words), { role: "status" });
}

/** @param {Sheet} sheet */
function unreadablePlaceholder(sheet) {
  const title = say("This answer cannot be shown here", "Diese Antwort lässt sich hier nicht darstellen");
  const text = say("Ask for the figures in the chat.", "Fragen Sie im Chat nach den Zahlen.");
  return placeholder(sheet, title, remark(text), true);
}

/**
 * Gives nothing if the sheet has figures.
 * @param {Sheet} sheet
 * @returns {Content}
 */
function placeholderFor(sheet) {
  if (sheet.progress === "loading") return loadingPlaceholder();
  if (sheet.progress === "unreadable") return unreadablePlaceholder(sheet);
  if (sheet.progress === "cancelled") {
    const text = say("The request was stopped before it had figures.", "Die Anfrage endete, bevor Zahlen vorlagen.");
    return placeholder(sheet, say("Cancelled", "Abgebrochen"), remark(text), true);
  }
  if (sheet.progress === "unreachable") {
    const text = say(
      "If it happens again, ask for the report anew in the chat.",
      "Wenn es dabei bleibt, fragen Sie im Chat noch einmal nach der Auswertung.",
    );
    return placeholder(sheet, say("No answer came", "Es kam keine Antwort"), remark(text), true);
  }
  const [{ error, status }] = sheet.pages;
  if (error) {
    const { kind, message } = error;
    const isCut = layout() === "card" && message.length > MAX_ERROR_LENGTH;
    const text = [
      Object.hasOwn(ERROR_TEXTS, kind) && element("p", "", worded(ERROR_TEXTS, kind)),
      message && remark(quotedInEnglish(isCut ? `${message.slice(0, MAX_ERROR_LENGTH)}…` : message)),
    ];
    return placeholder(sheet, say("No figures", "Keine Zahlen"), text, !LASTING_ERRORS.includes(kind));
  }
  if (status !== "running") return undefined;
  const text = say(
    "The books are large, so there are no figures yet. What was read so far is kept.",
    "Die Buchhaltung ist umfangreich, daher gibt es noch keine Zahlen. Was schon gelesen ist, bleibt erhalten.",
  );
  return placeholder(sheet, say("Still reading", "Wird noch gelesen"), remark(text), true);
}
