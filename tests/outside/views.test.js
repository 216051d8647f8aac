// The views, as the real program serves them, under the official `AppBridge` in Chromium.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { cents } from "./support/books.js";
import { startBrowser } from "./support/browser.js";
import { LOCALES, NARROW, startChat, WIDE } from "./support/chat.js";
import { GENERATIONS } from "./support/hosted.js";
import { pressButton, pressOpener } from "./support/in-browser/inspect.js";
import { startPracticeApi } from "./support/practice-api.js";
import {
  ADDED_DEBTORS,
  LAST_MONTH,
  LONG_NAME,
  MARKUP,
  PAST_YEAR,
  RUNNING,
  startAwkwardBooks,
  startDamagedBooks,
  startEmptyBooks,
  startViewServer,
  VARIANTS,
  VIEWS,
} from "./support/view-books.js";
import {
  amountIn,
  amountsIn,
  assertFiguresFrom,
  assertLaidOut,
  assertViewAccessible,
  LABELS,
  readToTheEnd,
} from "./support/view-checks.js";

/** For each view: the field behind its large figure, and those behind the others of its card, by their labels. */
const HEADLINES = {
  overview: (result) => [
    result.balance,
    {
      "Lowest without new sales": result.forecast.lowest.balance,
      "Profit ": result.comparisons[0].profit,
      "Overdue from customers": result.receivables.overdue,
      "VAT to set aside": result.vat.setAside,
    },
  ],
  forecast: ({ balance, forecast }) => [
    forecast.lowest.balance,
    {
      "With usual business": forecast.lowestWithUsualBusiness.balance,
      "End balance, no estimates": forecast.weeks[12].certain.balance,
      "Bank and cash today": balance,
    },
  ],
  receivables: agingHeadlines,
  payables: agingHeadlines,
  totals({ net, gross, groups }) {
    const ranked = groups.map((group) => group.net).sort((one, other) => cents(one) - cents(other));
    return [net, { Lowest: ranked[0], Highest: ranked.at(-1), "With VAT": gross }];
  },
  profit: ({ profit, income, expenses, euer }) => [
    profit,
    { Income: income, Expenses: expenses, "For tax": euer.profit },
  ],
  vat: ({ payable, taxOwed, inputTax, filed }) => [
    payable,
    { "VAT owed": taxOwed, "Less input VAT": inputTax, ...(filed && { Filed: filed.payable }) },
  ],
};

function agingHeadlines({ total, overdue, buckets }) {
  const labels = ["Not due yet", "1–30", "31–60", "61–90", "Over 90"];
  return [total, { Overdue: overdue, ...Object.fromEntries(labels.map((label, at) => [label, buckets[at].total])) }];
}

function assertHeadlines(name, seen, result) {
  const figure = (label) => Object.entries(seen.figures).find(([shown]) => shown.startsWith(label))?.[1];
  if (name === "month") {
    const { steps, questions, inSevdesk } = result;
    const counts = result.totals ?? { steps: steps.length, questions: questions.length, inSevdesk: inSevdesk.length };
    const shown = ["Ready to book", "Questions for you", "To do in sevDesk"].map((label) => Number(figure(label)));
    assert.deepEqual(shown, [counts.steps, counts.questions, counts.inSevdesk]);
    assert.equal(seen.lead, result.ready ? "Yes" : "Not yet");
    return;
  }
  const [lead, others] = HEADLINES[name](result);
  assert.equal(amountIn(seen.lead, "en"), lead);
  for (const [label, amount] of Object.entries(others)) assert.equal(amountIn(figure(label), "en"), amount, label);
}

let browser, chat, practice;
const servers = {};

before(async () => {
  const starting = Object.keys(GENERATIONS).map(async (generation) => {
    servers[generation] = await startViewServer({ generation });
  });
  [browser] = await Promise.all([startBrowser(), ...starting]);
  chat = await startChat(browser);
  practice = servers["2026-07-28"];
});

after(() => Promise.all([browser.close(), ...Object.values(servers).map((server) => server.stop())]));

/** Shows a call as a card and then in full screen, checks both, and returns what was seen. */
async function showBoth(server, call, options) {
  const view = await chat.show(server, ...call, options);
  const card = await view.look();
  await view.change({ displayMode: "fullscreen" });
  const full = await view.look();
  for (const seen of [card, full]) {
    assertLaidOut(seen, `${JSON.stringify(call)}, ${seen.layout}`);
    assertFiguresFrom(seen, view.texts);
  }
  return { view, card, full, result: view.result };
}

/** The text of the first table row that has these words, in the section with that heading. */
function rowText(view, heading, words) {
  const section = view.frame.locator("section", { has: view.frame.locator("h2", { hasText: heading }) });
  return section.locator("tbody tr", { hasText: words }).first().innerText();
}

const englishAmounts = (text) => amountsIn({ text: text.replaceAll("\u00a0", " "), language: "en" });
const IN_FULL = { context: { displayMode: "fullscreen" } };

describe("each view of the practice company", () => {
  Object.keys(GENERATIONS).forEach((generation, turn) => {
    for (const [name, call] of Object.entries(VIEWS)) {
      test(`${name} on ${generation}, in every size, theme and language`, async () => {
        const view = await chat.show(servers[generation], ...call);
        assertHeadlines(name, await view.look(), view.result);
        const inks = new Set();
        for (const layout of ["card", "fullscreen"]) {
          if (layout === "fullscreen") await view.press("Show details");
          for (const width of [WIDE, NARROW]) {
            await view.resize(width);
            for (const [language, theme] of [
              ["de", "light"],
              ["de", "dark"],
              ["en", "dark"],
              ["en", "light"],
            ]) {
              await view.change({ locale: LOCALES[language], theme });
              const [seen, where] = [await view.look(), `${layout}, ${width} px, ${language}, ${theme}`];
              assert.deepEqual(
                [seen.layout, seen.language, seen.hidden, seen.hasChart],
                [layout, language, 0, true],
                where,
              );
              assert.ok(seen.text.includes(LABELS[language].practice), where);
              assertLaidOut(seen, where);
              assertFiguresFrom(seen, view.texts);
              if (layout === "card") assert.equal(await view.reportedHeight(), seen.height, where);
              inks.add(seen.colors.text);
              // axe-core is slow, so it sees each width in one theme on one generation, and in the other on the other.
              const isDarkTurn = (width === NARROW) === (turn === 0);
              if (language === (turn ? "en" : "de") && isDarkTurn === (theme === "dark")) {
                await assertViewAccessible(view.frame, theme);
              }
            }
          }
        }
        assert.deepEqual([...inks], ["rgb(20, 20, 19)", "rgb(250, 249, 245)"], "the text has the host's colours");
        assert.deepEqual(view.calls, [], "nothing is called unasked");
      });
    }
  });

  test("the other subjects and groupings show every group with its own figure", async () => {
    for (const [name, call] of Object.entries(VARIANTS)) {
      const { card, full, result } = await showBoth(practice, call, { width: NARROW, language: "de" });
      const figureOf = (row) => row.net ?? row.profit ?? row.tax ?? row.payable;
      assert.equal(amountIn(card.lead, "de"), figureOf(result), name);
      const shown = Object.values(full.rows)[0].map((text) => amountIn(text, "de"));
      assert.deepEqual(shown, (result.groups ?? result.items).map(figureOf), name);
      assert.doesNotMatch(full.text, /Without a|derived|Taxable in|\bnone\b/, `${name} is in German`);
    }
  });

  test("the forecast keeps certain apart from estimated, and words every assumption in German", async () => {
    const { view, full, result } = await showBoth(practice, VIEWS.forecast, { language: "de" });
    const rows = view.frame.locator("section", { hasText: "Woche für Woche" }).locator("tbody tr");
    const cells = await rows.evaluateAll((all) =>
      all.map((row) => [...row.cells].slice(1).map((cell) => cell.textContent)),
    );
    assert.deepEqual(
      cells.map((row) => row.map((text) => (text ? amountIn(text, "de") : "0.00"))),
      result.forecast.weeks.map(({ certain, estimated, balance, balanceWithUsualBusiness }) => [
        ...[certain.incoming, estimated.incoming, certain.outgoing, estimated.outgoing],
        ...[balance, balanceWithUsualBusiness],
      ]),
    );
    const assumptions = view.frame.locator("section", { hasText: "Was die Vorschau annimmt" }).locator("li");
    assert.equal(await assumptions.count(), result.forecast.assumptions.length);
    assert.ok(!full.text.includes("Auf Englisch"));

    result.forecast.assumptions.push({ code: "of_a_later_version", text: "Rent goes up." });
    await view.sendText(JSON.stringify(result));
    assert.equal(await assumptions.last().innerText(), "Auf Englisch: Rent goes up.");
    assert.equal(await assumptions.last().locator("[lang=en]").innerText(), "Rent goes up.");

    result.forecast.assumptions = [{ code: "stale_bank", text: "Stale." }];
    await view.sendText(JSON.stringify(result));
    await view.change({ displayMode: "inline" });
    assert.deepEqual((await view.look()).notices, ["Der Kontostand kann veraltet sein."]);
  });

  test("the overview shows the year before, its doubts, what is probably paid, and a refund", async () => {
    const view = await chat.show(practice, ...VIEWS.overview, { width: NARROW });
    const { result } = view;
    Object.assign(result.comparisons[0], { period: "same_months", revenueYearBefore: "1.11" });
    result.comparisons[0].profitYearBefore = "2.22";
    result.forecast.warnings = ["stale_bank", "short_history", "vat_not_filed_here"];
    result.receivables.overdueProbablyPaid = "3.33";
    result.payables.overdueProbablyPaid = "4.44";
    result.vat.periods = [{ period: LAST_MONTH, amount: "-5.55", due: result.asOf, filed: false }];
    result.deadlines = [{ day: result.asOf, what: "vat_return", period: LAST_MONTH, amount: "-5.55" }];
    await view.sendText(JSON.stringify(result));
    const card = await view.look();
    assertLaidOut(card, "with doubts");
    assert.match(card.notices.join(), /^The bank balance may be out of date\. The bank history is short/);
    assert.match(card.text, /year before 2\.22\s€/);

    await view.press("Show details");
    const comparison = view.frame.locator("section", { hasText: "Revenue and profit" }).first();
    const { revenue, profit } = result.comparisons[0];
    const figures = await comparison.locator("td.main").allInnerTexts();
    assert.deepEqual(figures.flatMap(englishAmounts), [revenue, "1.11", profit, "2.22"]);
    assert.match(await rowText(view, "Customers owe you", "Overdue"), /3\.33\s€ of it probably paid/);
    assert.match(await rowText(view, /^You owe/, "Overdue"), /4\.44\s€ of it probably paid/);
    for (const heading of ["VAT", "Next deadlines"]) {
      assert.match(await rowText(view, heading, "5.55"), /a refund, not deducted/);
    }
    const full = await view.look();
    assert.match(full.text, /The comparison covers only [^]*No VAT return was filed through sevDesk/);
    assertLaidOut(full, "with doubts, in full");
  });

  test("the filed VAT and the profit for tax are their own fields, and another basis is named", async () => {
    const vat = await chat.show(practice, ...VIEWS.vat, { width: NARROW });
    const filed = { periods: [LAST_MONTH], coversPeriod: true, basis: "cash", payable: "1.11" };
    const differences = [{ period: LAST_MONTH, line: "81", ours: "5.00", filed: "3.00", difference: "2.00" }];
    await vat.sendText(JSON.stringify({ ...vat.result, filed, differences }));
    const card = await vat.look();
    assertLaidOut(card, "filed on another basis");
    assert.equal(amountIn(card.figures.Filed, "en"), "1.11");
    assert.match(card.notices[0], /^1 figure differs .* filed on the cash basis, but this is the accrual basis/);
    await vat.press("Show details");
    assert.match((await vat.look()).text, /no voucher or invoice yet are not in these figures/);

    const profit = await chat.show(practice, ...VIEWS.profit, IN_FULL);
    await profit.sendText(JSON.stringify({ ...profit.result, euer: { ...profit.result.euer, profit: "2.22" } }));
    assert.equal(amountIn((await profit.look()).figures["For tax (EÜR)"], "en"), "2.22");
    assert.deepEqual(englishAmounts(await rowText(profit, "Profit for tax", "Profit for tax")), ["2.22"]);
  });

  test("totals say when months are empty or merged, and an aging when it is of one contact", async () => {
    const totals = await chat.show(practice, ...VIEWS.totals, { width: NARROW });
    const [first, , third, fourth] = totals.result.groups;
    const groups = [first, third, { ...fourth, key: "other", name: "7 more groups" }];
    await totals.sendText(JSON.stringify({ ...totals.result, groups }));
    const card = await totals.look();
    assertLaidOut(card, "merged months");
    assert.ok("Lowest, empty months aside" in card.figures);
    assert.match(card.notices[0], /^The newest 7 months are merged/);

    const { largestDebtors } = await practice.call("sevdesk_receivables_aging", {});
    const [{ contactId, contact }] = largestDebtors;
    const owed = await (await chat.show(practice, "receivables_aging", { contactId })).look();
    assert.ok("This customer owes you" in owed.figures && owed.text.includes(contact));
    const owing = await (await chat.show(practice, "payables_aging", { contactId })).look();
    assert.match(owing.text, /No bill from this supplier is unpaid/);
  });

  test("a plan names each step's payee and amount, and shows nothing that is meant for the model", async () => {
    const { view, full, result } = await showBoth(practice, VIEWS.month, { language: "de" });
    const rows = await view.frame.locator("section", { hasText: "Noch ist nichts" }).locator("tbody tr").all();
    assert.equal(rows.length, result.steps.length);
    for (const [index, { name, amount, looksLike }] of result.stepSubjects.entries()) {
      const [words, figure] = await rows[index].locator("th, td").allTextContents();
      assert.ok(words.startsWith(name ?? ""), words);
      assert.equal(figure && amountIn(figure, "de"), amount ?? "");
      const hasComeBack = result.steps[index].tool === "sevdesk_transaction_reset" && looksLike === "returned_debit";
      assert.equal(words.includes("die Lastschrift kam zurück"), hasComeBack, words);
    }
    assert.doesNotMatch(full.text, /Wortlaut|sevdesk_/);

    const finding = { check: "draft", problem: "A draft.", records: [{ objectName: "Invoice", amount: "1.00" }] };
    const questions = [{ name: "Muster", question: "Is it new?" }, { finding, question: "Finalize it." }];
    await view.sendText(JSON.stringify({ ...result, questions }));
    assert.match(await rowText(view, "Fragen an Sie", "Muster"), /Auf Englisch: Is it new\?/);
    assert.match(await rowText(view, "Fragen an Sie", "Entwurf"), /Rechnung\n[^]*Soll es ein Entwurf bleiben\?/);
  });
});

describe("the records behind a figure", () => {
  const sumOf = (texts) => texts.reduce((sum, text) => sum + cents(amountIn(text, "en")), 0);

  /** Opens every `step`th row that can be opened, down to `depth` sheets, and returns the titles of the sheets. */
  async function openAll(view, depth, step) {
    const titles = [];
    for (let index = 0, pressed; (pressed = await view.frame.evaluate(pressOpener, index)); index += step) {
      const seen = await readToTheEnd(view.frame, "en");
      const where = `${pressed.name}: ${JSON.stringify(view.calls.at(-1))}`;
      assert.ok(seen.lead && seen.notices.length === 0, `${where}: ${seen.text.slice(0, 300)}`);
      const figures = seen.figures["Total with VAT"] ? pressed.all : [pressed.main];
      assert.ok(figures.map((text) => amountIn(text, "en")).includes(amountIn(seen.lead, "en")), where);
      const records = seen.rows.Postings ?? seen.rows.Payments ?? seen.rows.Documents ?? seen.rows["Open items"];
      if (records) assert.equal(sumOf(records), sumOf([seen.lead]), where);
      assertFiguresFrom(seen, view.texts, { maybeTurned: "Postings" in seen.rows });
      assertLaidOut(seen, where);
      titles.push(seen.title, ...(depth > 1 ? await openAll(view, depth - 1, 4) : []));
      assert.ok(await view.frame.evaluate(pressButton, "Back"));
    }
    return titles;
  }

  async function openAllOf(call, { depth = 1, step = 1, server = practice }) {
    const view = await chat.show(server, ...call, { width: NARROW, context: { displayMode: "fullscreen" } });
    const titles = await openAll(view, depth, step);
    await view.look();
    for (const { name } of view.calls) {
      const { annotations, _meta } = practice.tools.find((tool) => tool.name === name);
      assert.ok(annotations.readOnlyHint && _meta?.ui?.visibility === undefined, `${name} only reads`);
    }
    return { titles, calls: view.calls };
  }

  test("a row that opens gives records that add up to it, by read tools alone", async () => {
    const tools = new Set();
    for (const [name, call] of Object.entries({ ...VIEWS, ...VARIANTS })) {
      if (["revenue-of-all-time", "revenue-by-year"].includes(name)) continue;
      const { titles, calls } = await openAllOf(call, { step: name in VIEWS ? 1 : 5 });
      const hasNone = /^(forecast|month)$|by-tax_rule|by-product|transactions-by-contact/.test(name);
      assert.equal(titles.length === 0, hasNone, name);
      for (const made of calls) tools.add(made.name);
    }
    const withoutViews = ["sevdesk_postings_list", "sevdesk_transactions_list"];
    const opened = Object.values(VIEWS)
      .map(([tool]) => `sevdesk_${tool}`)
      .filter((tool) => !/overview|month/.test(tool));
    assert.deepEqual([...tools].sort(), [...opened, ...withoutViews].sort());
  });

  test("tag, cost centre, contact and a period that begins mid-month carry over", async () => {
    const { groups } = await practice.call("sevdesk_records_summarize", VARIANTS["revenue-by-contact"][1]);
    const period = { from: PAST_YEAR.from.replace(/01$/, "17"), to: `${LAST_MONTH}-09` };
    for (const [tool, filter, args] of [
      ["records_summarize", { tag: "Lastschrift" }, { of: "revenue", groupBy: "quarter" }],
      ["records_summarize", { costCentre: "200" }, { of: "expenses", groupBy: "quarter" }],
      ["records_summarize", { contactId: groups[0].key }, { of: "revenue", groupBy: "quarter" }],
      ["records_summarize", {}, { of: "transactions", groupBy: "quarter" }],
      ["profit_and_loss", { costCentre: "200" }, {}],
    ]) {
      const { titles, calls } = await openAllOf([tool, { ...args, ...filter, ...period }], { depth: 2 });
      assert.ok(titles.length > 1, JSON.stringify(filter));
      for (const made of calls) {
        assert.deepEqual({ ...made.args, ...filter }, made.args);
        assert.ok(made.args.from >= period.from && made.args.to <= period.to);
      }
    }
  });

  test("an account opens only if the totals have both days, and its postings say that they are net", async () => {
    const byAccount = { of: "revenue", groupBy: "account" };
    for (const days of [{}, { from: PAST_YEAR.from }, { to: PAST_YEAR.to }]) {
      assert.deepEqual((await openAllOf(["records_summarize", { ...byAccount, ...days }], {})).titles, []);
    }
    const view = await chat.show(practice, "records_summarize", { ...byAccount, period: LAST_MONTH }, IN_FULL);
    await view.frame.evaluate(pressOpener, 0);
    assert.ok("Total, net" in (await readToTheEnd(view.frame, "en")).figures);
  });

  test("postings that are on no booking account are named in German", async () => {
    const view = await chat.show(practice, ...VIEWS.profit, { ...IN_FULL, language: "de" });
    await view.press("Privatentnahmen und -einlagen");
    const { text } = await readToTheEnd(view.frame, "de");
    assert.ok(text.includes("Als privat markierte Bankumsätze") && !text.includes("marked private"));
  });

  test("the costs of a small business add up with their VAT, which it cannot deduct", async (t) => {
    const server = await startViewServer({ api: await startPracticeApi(["--small-business"]) });
    t.after(server.stop);
    const call = ["records_summarize", { of: "expenses", groupBy: "account", period: LAST_MONTH }];
    assert.ok((await openAllOf(call, { server })).titles.length > 3);
  });

  test("records that no longer add up say so", async () => {
    const view = await chat.show(practice, ...VIEWS.receivables, { context: { displayMode: "fullscreen" } });
    view.result.largestDebtors[0].open = "1.23";
    await view.sendText(JSON.stringify(view.result));
    await view.press(view.result.largestDebtors[0].contact);
    assert.match((await view.look()).notices[0], /^The total differs from the report\. .* said 1\.23 €/);
    await assertViewAccessible(view.frame, "light");
    await view.press("Back");
    assert.match(await view.frame.locator(":focus").innerText(), RegExp(view.result.largestDebtors[0].contact));
  });

  test("nothing opens if the host forwards no calls, or has not said what was asked", async () => {
    const context = { displayMode: "fullscreen" };
    const withoutCalls = await chat.show(practice, ...VIEWS.profit, { context, capabilities: {} });
    assert.deepEqual((await withoutCalls.look()).controls, ["Technical notes"]);
    const withoutArguments = await chat.open(practice, "profit_and_loss", { context });
    await withoutArguments.sendText(withoutCalls.texts[0]);
    assert.deepEqual((await withoutArguments.look()).controls, ["Technical notes"]);
  });

  test("every tool that writes is the model's alone, and the script refuses to call any of them", async () => {
    const writes = practice.tools.filter(({ annotations }) => !annotations.readOnlyHint);
    assert.ok(writes.length > 30);
    const view = await chat.show(practice, ...VIEWS.month);
    for (const { name, _meta } of writes) {
      assert.deepEqual(_meta.ui.visibility, ["model"], name);
      await assert.rejects(view.frame.evaluate(`callTool("${name}", {})`), /may not call/);
    }
    await view.press("Show details");
    for (const control of await view.frame.locator("button, a, summary").all()) await control.click();
    assert.deepEqual(view.calls, []);
  });
});

describe("hosts", () => {
  test("without full screen, or if it is refused, the details unfold in the chat and fold again", async () => {
    for (const options of [{ context: { availableDisplayModes: ["inline"] } }, { refusesFullscreen: true }]) {
      const view = await chat.show(practice, ...VIEWS.vat, { width: NARROW, ...options });
      const card = await view.look();
      await view.press("Show details");
      const unfolded = await view.look();
      assert.ok(unfolded.text.includes("Lines of the return"));
      assert.equal(await view.reportedHeight(), unfolded.height);
      assertLaidOut(unfolded, "unfolded");
      await view.press("Hide details");
      assert.deepEqual([(await view.look()).text, await view.reportedHeight()], [card.text, card.height]);
    }
  });

  test("leaving full screen from a list of records brings the report's card back", async () => {
    const view = await chat.show(practice, ...VIEWS.vat);
    const card = await view.look();
    await view.press("Show details");
    await view.press("Sales at 19");
    await view.change({ displayMode: "inline" });
    assert.deepEqual([(await view.look()).text, await view.reportedHeight()], [card.text, card.height]);
  });

  test("without the host's variables, both themes have colours of their own", async () => {
    const view = await chat.show(practice, ...VIEWS.receivables, { font: "" });
    assert.equal((await view.look()).colors.background, "rgba(0, 0, 0, 0)");
    await view.press("Show details");
    const backgrounds = [];
    for (const theme of ["dark", "light"]) {
      await view.change({ theme });
      await assertViewAccessible(view.frame, theme);
      backgrounds.push((await view.look()).colors.background);
    }
    assert.deepEqual(backgrounds, ["rgb(27, 31, 34)", "rgb(255, 255, 255)"]);
  });

  test("safe areas stay clear, and a card with little room drops its chart before its figures", async () => {
    const safeAreaInsets = { top: 40, right: 10, bottom: 30, left: 20 };
    const view = await chat.show(practice, ...VIEWS.overview, { width: NARROW, context: { safeAreaInsets } });
    const { x, y } = await view.frame.locator("h1").boundingBox();
    assert.ok(x > 20 && y > 40);
    assertLaidOut(await view.look(), "with safe areas");
    await view.change({ safeAreaInsets: { top: 0, right: 0, bottom: 0, left: 0 } });
    const { height, figures } = await view.look();
    await view.change({ containerDimensions: { maxHeight: height - 1, width: NARROW } });
    const tight = await view.look();
    assert.deepEqual([tight.hasChart, tight.figures], [false, figures]);
    assert.ok((await view.reportedHeight()) < height);
  });

  test("a message from another frame is ignored, and the host's farewell is answered", async () => {
    const view = await chat.show(practice, ...VIEWS.receivables);
    const { lead } = await view.look();
    const content = [{ type: "text", text: JSON.stringify({ ...view.result, total: "1.00" }) }];
    const message = { jsonrpc: "2.0", method: "ui/notifications/tool-result", params: { content } };
    await view.frame.evaluate(
      "addEventListener('message', ({ source }) => (window.isNeighbour ||= source !== parent))",
    );
    await view.page.evaluate((value) => globalThis.chat.postFromNeighbour(value), message);
    await view.frame.waitForFunction(() => globalThis.isNeighbour);
    assert.equal((await view.look()).lead, lead);
    await view.send("sendToolResult", { content });
    assert.equal((await view.look()).lead, "1.00 €");
    assert.deepEqual(await view.send("teardownResource", {}), {});
  });

  test("a language that the user has chosen wins over the host's", async (t) => {
    const server = await startViewServer({ env: { SEVDESK_LANGUAGE: "de" } });
    t.after(server.stop);
    const view = await chat.show(server, ...VIEWS.payables, { language: "en" });
    assert.equal((await view.look()).title, "Verbindlichkeiten");
  });
});

describe("a view without figures", () => {
  test("each state without figures is named, and asking again brings them", async () => {
    for (const [happen, words] of [
      [(view) => view.sendText(RUNNING), /Still reading/],
      [(view) => view.send("sendToolCancelled", {}), /Cancelled/],
      [(view) => view.sendText("The result was saved to a file."), /cannot be shown/],
      [(view) => view.sendText("The connection was closed.", true), /No figures\s+The connection was closed/],
    ]) {
      const view = await chat.open(practice, "payables_aging", { width: NARROW });
      await view.send("sendToolInput", { arguments: {} });
      assert.match((await view.look()).text, /Reading the books/);
      await happen(view);
      const seen = await view.look();
      assert.match(seen.text, words);
      assertLaidOut(seen, String(words));
      await assertViewAccessible(view.frame, "light");
      await view.press("Try again");
      assert.equal(amountIn((await view.look()).lead, "en"), JSON.parse(view.texts.at(-1)).total);
    }
  });

  test("an error is worded in German, with its English message marked as such", async () => {
    const view = await chat.show(practice, "profit_and_loss", {}, { width: NARROW, language: "de" });
    const seen = await view.look();
    assert.match(seen.text, /Übungsfirma\s+Keine Zahlen\s+An der Anfrage stimmte etwas nicht\.\s+Auf Englisch: /);
    assert.equal(await view.frame.locator("main [lang=en]").innerText(), view.result.error.message.replaceAll("`", ""));
    assertLaidOut(seen, "an error");
  });

  test("a result of an unknown shape shows no figure at all", async () => {
    const view = await chat.show(practice, ...VIEWS.receivables);
    await view.sendText(JSON.stringify({ ...view.result, overdue: 12 }));
    assert.equal(chat.takeMishaps().length, 1, "the cause is on the console");
    const seen = await view.look();
    assert.match(seen.text, /cannot be shown/);
    assert.deepEqual(amountsIn(seen), []);
  });
});

describe("other books", () => {
  const narrow = { width: NARROW, language: "de" };
  let awkward;
  before(async () => (awkward = await startAwkwardBooks()));
  after(() => awkward.stop());

  test("empty books show zeros, and are not called practice", async (t) => {
    const empty = await startEmptyBooks();
    t.after(empty.stop);
    for (const [name, call] of Object.entries(VIEWS)) {
      const { card, full } = await showBoth(empty, call, narrow);
      assert.equal(card.lead, name === "month" ? "Ja" : "0,00 €");
      assert.ok(!full.text.includes("Übungsfirma"));
    }
  });

  test("negative millions and long names fit, and markup in a name stays text", async () => {
    for (const [name, call] of Object.entries({ ...VIEWS, contacts: VARIANTS["revenue-by-contact"] })) {
      const { view, card, full } = await showBoth(awkward, call, narrow);
      if (["overview", "forecast", "profit", "vat"].includes(name))
        assert.match(card.lead, /^−\d+\.\d{3}\.\d{3},/, name);
      if (["overview", "forecast", "receivables", "contacts"].includes(name)) {
        // The overview shortens names.
        assert.ok(full.text.includes(name === "overview" ? MARKUP.slice(0, 12) : MARKUP), name);
        assert.ok(name === "overview" || full.text.includes(LONG_NAME.slice(0, 60)), name);
      }
      assert.doesNotMatch(full.text, /more characters/, name);
      assert.deepEqual(
        full.tags.filter((tag) => ["img", "b", "script"].includes(tag)),
        [],
        name,
      );
      await view.resize(WIDE);
      assertLaidOut(await view.look(), name);
      await view.change({ displayMode: "inline", locale: "en" });
      const wide = await view.look();
      assertLaidOut(wide, name);
      if (name in VIEWS) assertHeadlines(name, wide, view.result);
      if (["overview", "payables"].includes(name)) await assertViewAccessible(view.frame, "light");
    }
  });

  test("payables show the Skonto deadline, what to pay and what that saves", async () => {
    const { view, card, full, result } = await showBoth(awkward, VIEWS.payables, narrow);
    const [{ until, saving, pay }] = result.skonto.items;
    assert.equal(amountIn(card.figures["Skonto möglich"], "de"), saving);
    const offer = full.text.slice(full.text.indexOf("Skonto: früher zahlen"), full.text.indexOf("Wem Sie am meisten"));
    assert.ok(offer.includes("2,5 % Skonto") && offer.includes(until.split("-").reverse().join(".")));
    assert.deepEqual(amountsIn({ text: offer, language: "de" }), [pay, saving]);

    const skonto = { ...result.skonto, count: 12, saving: "99.99" };
    await view.sendText(JSON.stringify({ ...result, items: [], skonto }));
    const many = await view.look();
    assert.equal(amountIn(many.figures["Skonto möglich"], "de"), "99.99");
    assert.match(many.text, /bei 12 Rechnungen, die erste bis [^]*Alle 12 Rechnungen\s+99,99/);
  });

  test("of 500 debtors the list says how many it shows, and reads on until it adds up", async () => {
    const { view, full, result } = await showBoth(awkward, VIEWS.receivables, { width: NARROW });
    assert.ok(result.count > ADDED_DEBTORS);
    assert.ok(full.text.includes(`This list shows 25 of ${result.count}.`));
    const whole = await readToTheEnd(view.frame, "en");
    const amounts = whole.rows["Open items"].map((text) => cents(amountIn(text, "en")));
    assert.deepEqual([amounts.length, amounts.reduce((sum, open) => sum + open)], [result.count, cents(result.total)]);
    assert.ok(!whole.text.includes("This list shows"));
    assertLaidOut(whole, "all debtors");
    assertFiguresFrom(whole, view.texts);
  });

  test("a report that could not read everything looks incomplete, and says what it lacks", async (t) => {
    const damaged = await startDamagedBooks(awkward.api, MARKUP);
    t.after(damaged.stop);
    for (const name of ["overview", "forecast", "receivables", "totals", "profit", "vat", "month"]) {
      const { card, full, result } = await showBoth(damaged, VIEWS[name], narrow);
      assert.equal(result.complete, false, name);
      assert.match(card.notices[0], /^Unvollständig\./, name);
      assert.ok(full.text.includes(`Was fehlt (auf Englisch)\n${result.notes[0].replaceAll("`", "")}`), name);
    }
  });

  test("a result that was cut to size looks incomplete too", async () => {
    const view = await chat.show(practice, ...VIEWS.totals);
    const truncated = "The last 3 entries of the longest list are left out, to keep this result under 40 KB.";
    await view.sendText(JSON.stringify({ ...view.result, truncated }));
    assert.deepEqual((await view.look()).notices, ["Incomplete. A long list was cut short."]);
    await view.press("Show details");
    assert.ok((await view.look()).text.includes(truncated));
  });

  test("a record opens in sevDesk through the host, and no other address does", async () => {
    const { view, result } = await showBoth(awkward, VIEWS.month, narrow);
    const record = result.questions.find(({ finding }) => finding?.records[0].link).finding.records[0];
    const link = view.frame.getByTitle("In sevDesk öffnen");
    await link.filter({ hasText: record.name }).first().click();
    await view.change({});
    assert.deepEqual(view.links, [record.link]);
    await view.sendText(view.texts[0].replaceAll("https://my.sevdesk.de/", "https://my.sevdesk.de.example/"));
    assert.equal(await link.count(), 0);
  });

  test("withheld data is in no view, which says that something is withheld", async (t) => {
    const { api } = awkward;
    const iban = "DE02120300000000202051";
    const bank = (await api.get("/CheckAccount")).find(({ type }) => type === "online");
    await api.send("POST", "/CheckAccountTransaction", {
      ...{ valueDate: `${LAST_MONTH}-01`, amount: "-77.70", payeePayerName: "Unbekannt", status: 100 },
      ...{ paymtPurpose: `Bitte auf ${iban}`, checkAccount: { id: bank.id, objectName: "CheckAccount" } },
    });
    const start = (env) => startViewServer({ api: { baseUrl: api.baseUrl, stop() {} }, env });
    const [open, withholding] = await Promise.all([start({}), start({ SEVDESK_WITHHOLD: "1" })]);
    t.after(() => Promise.all([open.stop(), withholding.stop()]));
    for (const server of [open, withholding]) {
      const { card, full } = await showBoth(server, VIEWS.month, narrow);
      const { view } = await showBoth(
        server,
        ["records_summarize", { of: "transactions", period: LAST_MONTH }],
        narrow,
      );
      await view.frame.evaluate(pressOpener, 0);
      for (const { text } of [full, await readToTheEnd(view.frame, "de")]) {
        assert.ok(text.includes(`Bitte auf ${server === open ? iban : "[zurückgehalten]"}`), text);
      }
      assert.equal([...view.texts, await view.frame.content()].join().includes(iban), server === open);
      assert.equal(card.text.includes("Daten zurückgehalten"), server === withholding);
    }
  });
});
