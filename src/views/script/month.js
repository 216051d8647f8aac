// The view of what is left to do before a month is closed.

/** @type {View<MonthPlan>} */
const monthView = {
  tool: "sevdesk_month_plan",
  title: () => say("Closing the month", "Monatsabschluss"),
  subtitle: ({ result }) => coverageText(result),
  summary: ({ result }) => monthSummary(result),
  sections({ result, pages }) {
    const steps = pages.flatMap((page) => page.steps.map((step, index) => stepRow(step, page.stepSubjects?.[index])));
    const questions = pages.flatMap((page) => page.questions);
    const [tasks, files] = [pages.flatMap((page) => page.inSevdesk), pages.flatMap((page) => page.unusedFiles ?? [])];
    const { totals } = result;
    const total = totals && totals.steps + totals.questions + totals.inSevdesk + totals.unusedFiles;
    return [
      questions.length > 0 && questionSection(questions),
      tasks.length > 0 && section(monthLabels().inSevdesk, planItemTable(tasks)),
      steps.length > 0 && stepSection(steps),
      files.length > 0 && unusedFileSection(files),
      pager(steps.length + questions.length + tasks.length + files.length, total),
    ];
  },
};

function monthLabels() {
  return {
    steps: say("Ready to book", "Bereit zum Buchen"),
    questions: say("Questions for you", "Fragen an Sie"),
    inSevdesk: say("To do in sevDesk", "In sevDesk zu erledigen"),
  };
}

/**
 * @param {MonthPlan} plan
 * @returns {Summary}
 */
function monthSummary({ ready, steps, questions, inSevdesk, totals }) {
  const counts = totals ?? { steps: steps.length, questions: questions.length, inSevdesk: inSevdesk.length };
  const labels = monthLabels();
  const parts = [
    { label: labels.steps, count: counts.steps, tone: "" },
    { label: labels.questions, count: counts.questions, tone: "late" },
    { label: labels.inSevdesk, count: counts.inSevdesk, tone: "spent" },
  ];
  const left = counts.steps + counts.questions + counts.inSevdesk;
  const figure = lead(
    say("Ready for your tax adviser?", "Bereit für die Steuerberatung?"),
    ready ? element("span", "good", say("Yes", "Ja")) : say("Not yet", "Noch nicht"),
    left > 0
      ? counted(left, ["thing is left to do", "things are left to do"], ["Punkt ist offen", "Punkte sind offen"])
      : ready && say("Nothing is left to do.", "Es ist nichts mehr zu tun."),
  );
  if (left === 0) return { lead: figure };
  const shares = parts.filter(({ count }) => count > 0).map(({ count, tone }) => {
    const share = element("span", `mark ${tone}`);
    share.style.flexGrow = String(count);
    return share;
  });
  const legend = parts.map(({ label, count, tone }) => fact([swatch(`mark ${tone}`), label], String(count)));
  const chart = withAttributes(element("div", "shares", shares), { "aria-hidden": "true" });
  return { lead: figure, chart: [chart, element("dl", "facts", legend)] };
}

/** @param {PlanItem[]} questions */
function questionSection(questions) {
  return section(
    monthLabels().questions,
    remark(say("Answer these in the chat.", "Beantworten Sie diese im Chat.")),
    planItemTable(questions),
  );
}

/** @param {PlanItem[]} items */
function planItemTable(items) {
  const rows = items.map((item) => {
    const record = item.finding?.records[0];
    const { name, date, amount } = record ?? item;
    const line = (/** @type {Content} */ content) => content && element("span", "line", content);
    return {
      name: fromBooks(name ?? item.files?.[0]) ?? nameOrNone(undefined),
      detail: [
        line(dotted(fromBooks(item.purpose), ...(item.finding?.records ?? []).map(findingRecordName))),
        line(planItemClues(item)),
        (item.warnings ?? []).map((text) => line(quotedInEnglish(text))),
        line(planItemRequest(item)),
      ],
      link: item.link ?? record?.link ?? item.finding?.link,
      cells: [date && dayText(date), moneyIfAny(amount)],
    };
  });
  return recordTable(rows);
}

/** @param {{objectName: string, number?: string}} record */
function findingRecordName({ objectName, number }) {
  const kind = Object.hasOwn(RECORD_KINDS, objectName) && worded(RECORD_KINDS, objectName);
  return [kind, fromBooks(number)].filter(Boolean).join(" ");
}

/**
 * A finding's own question tells the model which tool to call, so it is not shown.
 * @param {PlanItem} item
 */
function planItemRequest({ topic, finding, question, how }) {
  if (topic) return element("strong", "", worded(TOPICS, topic));
  if (finding?.check === "draft") {
    return element("strong", "", say("Shall it stay a draft?", "Soll es ein Entwurf bleiben?"));
  }
  // Without a record, only the problem's own text says what a finding is about.
  const text = how ?? (finding ? finding.records.length === 0 && finding.problem : question);
  return text && quotedInEnglish(text);
}

/** @param {PlanItem} item */
function planItemClues({ finding, documents, looksLike, files }) {
  const kind = looksLike && Object.hasOwn(PAYMENT_KINDS, looksLike) && worded(PAYMENT_KINDS, looksLike);
  const sentences = [
    finding && worded(CHECKS, finding.check),
    documents?.length && `${say("May belong to", "Gehört vielleicht zu")} ${documents.map(documentName).join(", ")}.`,
    kind && say(`Looks like ${kind}.`, `Sieht nach ${kind} aus.`),
    files?.length && `${say("Possible receipt", "Möglicher Beleg")}: ${files.map(fileName).join(", ")}`,
  ].filter(Boolean);
  return sentences.length > 0 && element("span", "topic", sentences.join(" "));
}

/** @param {string} path */
function fileName(path) {
  return fromBooks(path.split(/[\\/]/).at(-1));
}

/**
 * @param {PlanStep} step
 * @param {StepSubject} subject
 * @returns {Row}
 */
function stepRow({ tool, arguments: args }, { name, amount, looksLike } = {}) {
  const { parts = [], allocations = [], supplierName, file } = args;
  const [payee, action] = [fromBooks(name ?? supplierName), worded(STEP_KINDS, tool)];
  const hasComeBack = tool === "sevdesk_transaction_reset" && looksLike === "returned_debit";
  return {
    name: payee ?? action,
    detail: dotted(
      payee && action,
      hasComeBack && say("the debit came back", "die Lastschrift kam zurück"),
      ...parts.map((part) => dotted(fromBooks(part.name), accountDetail(part.account, false))),
      ...allocations.map((share) => [
        worded(DOCUMENT_KINDS, share.kind),
        share.amount && share.amount !== amount && [" ", money(share.amount)],
      ]),
      file && fileName(file),
    ),
    cells: [moneyIfAny(amount)],
  };
}

/** @param {Row[]} rows */
function stepSection(rows) {
  const explanation = say(
    "Nothing is booked yet. Ask in the chat to have these steps carried out.",
    "Noch ist nichts gebucht. Bitten Sie im Chat darum, diese Schritte auszuführen.",
  );
  const steps = table(say("Name", "Name"), [mainColumn("Amount", "Betrag")], rows);
  return section(monthLabels().steps, remark(explanation), steps);
}

/** @param {{file: string, problem?: string}[]} files */
function unusedFileSection(files) {
  const rows = files.map(({ file, problem }) => ({
    name: fileName(file),
    detail: problem && quotedInEnglish(problem),
    cells: [],
  }));
  return section(say("Files that were not used", "Nicht verwendete Dateien"), table(say("File", "Datei"), [], rows));
}
