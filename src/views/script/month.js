// The view of what is left to do before a month is closed.

/** @type {View<MonthPlan>} */
const monthView = {
  tool: "sevdesk_month_plan",
  title: () => say("Closing the month", "Monatsabschluss"),
  subtitle: ({ result }) => coverageText(result),
  summary: ({ result }) => monthSummary(result),
  sections({ result, pages }) {
    const [steps, questions] = [pages.flatMap((page) => page.steps), pages.flatMap((page) => page.questions)];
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
  const wording = questions.map(({ name, finding, question }) => [
    element("strong", "", nameOrNone(name ?? finding?.records[0]?.name)),
    ": ",
    inEnglish([finding?.problem, question].filter(Boolean).join(" ")),
  ]);
  return section(
    monthLabels().questions,
    remark(say("Answer these in the chat.", "Beantworten Sie diese im Chat.")),
    planItemTable(questions),
    folded(say("The questions as the assistant got them", "Die Fragen im Wortlaut (auf Englisch)"), bullets(wording)),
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
        line(dotted(fromBooks(item.purpose), ...(item.finding?.records ?? []).map(({ number }) => fromBooks(number)))),
        line(planItemClues(item)),
        (item.warnings ?? []).map((text) => line(quotedInEnglish(text))),
        line(item.topic ? element("strong", "", worded(TOPICS, item.topic)) : item.how && quotedInEnglish(item.how)),
      ],
      link: item.link ?? record?.link ?? item.finding?.link,
      cells: [date && dayText(date), moneyIfAny(amount)],
    };
  });
  return recordTable(rows);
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

/** @param {PlanStep[]} steps */
function stepSection(steps) {
  const rows = steps.map(({ tool, arguments: { parts = [], allocations = [], supplierName, file } }) => ({
    name: worded(STEP_KINDS, tool),
    detail: dotted(
      fromBooks(supplierName),
      ...parts.map(({ account, name }) => dotted(fromBooks(name), accountDetail(account, false))),
      ...allocations.map(({ kind, amount }) => [worded(DOCUMENT_KINDS, kind), amount && [" ", money(amount)]]),
      file && fileName(file),
    ),
    cells: [],
  }));
  const explanation = say(
    "Nothing is booked yet. Ask in the chat to have these steps carried out.",
    "Noch ist nichts gebucht. Bitten Sie im Chat darum, diese Schritte auszuführen.",
  );
  return section(monthLabels().steps, remark(explanation), table(say("Step", "Schritt"), [], rows));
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
