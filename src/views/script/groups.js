// Names the groups of a report.

/** @type {Wording} */
const GROUPINGS = {
  month: ["Month", "Monat"],
  quarter: ["Quarter", "Quartal"],
  year: ["Year", "Jahr"],
  contact: ["Contact", "Kontakt"],
  tax_rule: ["Tax rule", "Steuerregel"],
  account: ["Account", "Konto"],
  product: ["Product", "Produkt"],
  tag: ["Tag", "Tag"],
  cost_centre: ["Cost centre", "Kostenstelle"],
};

/** @type {Record<string, string>} Results name the tax rules in English. */
const GERMAN_TAX_RULES = {
  1: "Umsatzsteuerpflichtige Umsätze",
  2: "Steuerfreie Ausfuhrlieferung",
  3: "Steuerfreie innergemeinschaftliche Lieferung",
  4: "Steuerfreie Umsätze nach §4 UStG",
  5: "Reverse Charge nach §13b UStG",
  8: "Innergemeinschaftlicher Erwerb",
  9: "Vorsteuerabziehbare Aufwendungen",
  10: "Nicht vorsteuerabziehbare Aufwendungen",
  11: "Kleinunternehmer nach §19 UStG",
  12: "Reverse Charge mit Vorsteuerabzug",
  13: "Reverse Charge ohne Vorsteuerabzug",
  14: "Reverse Charge, Leistungen aus der EU",
  15: "Nicht steuerbar: Steuerzahlungen",
  16: "Nicht steuerbare Ausgabe",
  17: "Nicht im Inland steuerbare Leistung",
  18: "One Stop Shop: Waren",
  19: "One Stop Shop: elektronische Leistungen",
  20: "One Stop Shop: sonstige Leistungen",
  21: "Leistungen an EU-Unternehmen, Reverse Charge",
  22: "Nicht steuerbare Einnahme",
};

/** @type {Record<string, string>} What is on no booking account has no number, and a name in English. */
const GERMAN_ACCOUNTS = {
  "Transactions marked private": "Als privat markierte Bankumsätze",
  "Differences between transactions and their payments": "Differenzen zwischen Bankumsatz und Zahlung",
  "Transactions booked without a document": "Ohne Dokument gebuchte Bankumsätze",
  "Unassigned money": "Noch nicht gebuchte Bankumsätze",
  "Unknown bank account": "Unbekanntes Bankkonto",
  "Payments whose transaction bears another day, or is on no euro account":
    "Zahlungen, deren Bankumsatz ein anderes Datum hat oder auf keinem Euro-Konto liegt",
  "Vouchers without a known booking account": "Belege ohne bekanntes Buchungskonto",
  "Adjustments for the Anlage EÜR": "Anpassungen für die Anlage EÜR",
  "Unexplained shortfalls on sales": "Ungeklärte Minderzahlungen von Kunden",
  "Offset against credit notes": "Mit Gutschriften verrechnet",
  "Expected payments": "Erwartete Zahlungen",
};

/** @param {string | undefined} grouping */
function isByTime(grouping) {
  return grouping === "month" || grouping === "quarter" || grouping === "year";
}

/** @param {string | undefined} grouping */
function groupingName(grouping) {
  return grouping ? worded(GROUPINGS, grouping) : say("Group", "Gruppe");
}

/** @param {string | undefined} grouping */
function byGrouping(grouping) {
  if (grouping === "tag") return say("by tag", "nach Tags");
  return say(`by ${groupingName(grouping).toLowerCase()}`, `nach ${groupingName(grouping)}`);
}

/**
 * How many groups the result has merged into this one.
 * @param {Group} group
 */
function mergedCount({ key, name }) {
  return key === "other" ? /^(\d+) more groups$/.exec(name ?? "")?.[1] : undefined;
}

/** @param {string} name */
function accountName(name) {
  return Object.hasOwn(GERMAN_ACCOUNTS, name) ? say(name, GERMAN_ACCOUNTS[name]) : nameOrNone(name);
}

/**
 * @param {string | undefined} grouping
 * @param {Group} group
 */
function groupName(grouping, group) {
  const [{ key, name }, merged] = [group, mergedCount(group)];
  if (merged && isByTime(grouping)) return say(`${merged} later ones, merged`, `${merged} spätere, zusammengefasst`);
  if (merged) return say(`${merged} others`, `${merged} weitere`);
  if (key === "none" && grouping === "tag") return say("Without a tag", "Ohne Tag");
  if (key === "none" && grouping === "cost_centre") return say("Without a cost centre", "Ohne Kostenstelle");
  if (key === "none") return say("Not stated", "Ohne Angabe");
  if (isByTime(grouping)) return periodName(key);
  if (grouping === "tax_rule") return say(name, GERMAN_TAX_RULES[key]) ?? name ?? key;
  if (grouping === "account") return accountName((name ?? key).replace(/ \(derived\)$/, ""));
  return nameOrNone(name ?? key);
}

/**
 * @param {string | undefined} number
 * @param {boolean | undefined} isDerived
 */
function accountDetail(number, isDerived) {
  return dotted(number && say("Account ", "Konto ") + number, isDerived && say("derived", "abgeleitet"));
}

function derivedAccountsText() {
  return say(
    "“Derived” means that sevDesk names no account, so it was worked out from the kind of record and its tax rule.",
    "„Abgeleitet“ heißt: sevDesk nennt kein Konto, es ergibt sich aus Art und Steuerregel des Dokuments.",
  );
}

/**
 * @param {number} count
 * @param {Amount} excess
 * @returns {Content}
 */
function overlapText(count, excess) {
  return say(
    [`Several tags are on ${documentCount(count)}, so the groups differ from the total by `, money(excess), "."],
    [`${documentCount(count)} mit mehreren Tags: Die Gruppen weichen um `, money(excess), " von der Summe ab."],
  );
}
