// Says where a report falls short of the whole truth.

/** @param {Result[]} pages */
function isIncomplete(pages) {
  return pages.some((page) => page.complete === false || page.truncated !== undefined);
}

/** @param {Result[]} pages */
function badges(pages) {
  return [
    pages.some((page) => page.practice) && badge("practice", say("Practice company", "Übungsfirma")),
    pages.some((page) => page.withheld) && badge("", say("Data withheld", "Daten zurückgehalten")),
  ];
}

/**
 * @param {View<any>} view
 * @param {Answer<Result>} answer
 * @returns {Content}
 */
function warnings(view, answer) {
  const { pages, origin } = answer;
  const warning = (/** @type {string} */ title, /** @type {Content} */ text) =>
    notice("warning", element("strong", "", title), " ", text);
  const incomplete = say("Incomplete.", "Unvollständig.");
  const totals = new Set(pages.map((result) => view.total?.({ ...answer, result })));
  const [total] = totals;
  return [
    pages.some((page) => page.complete === false)
      ? warning(incomplete, say("These figures may be wrong.", "Die Zahlen können falsch sein."))
      : isIncomplete(pages) && warning(incomplete, say("A long list was cut short.", "Eine lange Liste ist gekürzt.")),
    totals.size > 1 &&
      warning(
        say("The books have changed.", "Die Buchhaltung hat sich geändert."),
        say("The list no longer fits the totals.", "Die Liste passt nicht mehr zu den Summen."),
      ),
    origin && total !== undefined && !origin.figures.includes(total) &&
      warning(
        say("The total differs from the report.", "Die Summe weicht von der Auswertung ab."),
        say(
          ["Something has probably been booked since. The report said ", money(origin.figures[0]), "."],
          ["Vermutlich wurde inzwischen gebucht. In der Auswertung stehen ", money(origin.figures[0]), "."],
        ),
      ),
  ];
}

/**
 * The notes of an incomplete report say what it lacks, so they are not folded away.
 * @param {Result[]} pages
 */
function notes(pages) {
  const texts = new Set(pages.flatMap((page) => [...(page.truncated ? [page.truncated] : []), ...(page.notes ?? [])]));
  if (texts.size === 0) return undefined;
  const list = bullets([...texts].map(inEnglish));
  if (isIncomplete(pages)) return section(say("What is missing, and other notes", "Was fehlt (auf Englisch)"), list);
  return folded(say("Technical notes", "Technische Hinweise (auf Englisch)"), list);
}

/** @param {Result[]} pages */
function smallPrint(pages) {
  const [{ dataAsOf, practice }] = pages;
  const time = dataAsOf && `${dayText(dataAsOf.slice(0, 10))}, ${dataAsOf.slice(11, 16)}`;
  const sentences = [
    practice && say("The practice company's figures are invented.", "Die Zahlen der Übungsfirma sind erfunden."),
    pages.some((page) => page.withheld) &&
      say("Personal data is withheld, as your settings ask.", "Persönliche Daten sind wie eingestellt zurückgehalten."),
    time && say(`Data as of ${time}, German time.`, `Datenstand: ${time} Uhr.`),
    say("For checking only; not tax advice.", "Nur zur Kontrolle, keine Steuerberatung."),
  ];
  return remark(sentences.filter(Boolean).join(" "));
}
