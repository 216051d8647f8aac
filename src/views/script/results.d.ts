// The results of the tools, as far as the views read them. Only the type checker reads this file.

/** An exact amount, such as "-12.30". */
type Amount = string;
/** A day, such as "2026-12-31". */
type Day = string;

interface Tally { count: number; total: Amount }
interface Flows { incoming: Amount; outgoing: Amount }
interface Linked { link?: string }
interface Covering { from?: Day; to?: Day }

/** What any result may hold beside its figures. */
interface Result {
  practice?: boolean;
  complete?: boolean;
  status?: string;
  truncated?: string;
  withheld?: string[];
  notes?: string[];
  dataAsOf?: string;
  nextOffset?: number;
  error?: { kind: string; message: string };
}

interface Skonto { until: Day; percent: string; saving: Amount; pay: Amount }
/** `count` and `saving` cover all open bills, and `items` are those whose Skonto ends first. */
interface SkontoOffers { count: number; saving: Amount; items: (Skonto & { number?: string; contact?: string })[] }
interface PartyBalance { contactId?: string; contact?: string; open: Amount }

interface AgingItem {
  kind: string;
  number?: string;
  contact?: string;
  date?: Day;
  due?: Day;
  daysOverdue: number;
  bucket: string;
  open: Amount;
  foreign?: { currency: string; gross: Amount };
  probablyPaidBy?: string;
  lastReminderOn?: Day;
  reminderLevel?: number;
  skonto?: Skonto;
}

interface Aging extends Result {
  asOf: Day;
  total: Amount;
  overdue: Amount;
  buckets: (Tally & { bucket: string })[];
  largestDebtors?: PartyBalance[];
  largestCreditors?: PartyBalance[];
  openCreditNotes: Tally;
  unassignedIncoming?: Tally;
  unassignedOutgoing?: Tally;
  count: number;
  items: AgingItem[];
  skonto?: SkontoOffers;
}

interface DayBalance { day: Day; balance: Amount }

interface Course {
  to: Day;
  lowest: DayBalance;
  lowestWithUsualBusiness?: DayBalance;
  firstDayBelowZero?: Day;
  weeks: { from: Day; balance: Amount }[];
}

interface ForecastWeek extends Flows {
  from: Day;
  balance: Amount;
  certain: Flows & { balance: Amount };
  estimated: Flows;
  balanceWithUsualBusiness?: Amount;
}

interface ForecastItem {
  day: Day;
  source: string;
  amount: Amount;
  certain: boolean;
  name?: string;
  number?: string;
  due?: Day;
  every?: string;
  period?: string;
  skonto?: Skonto;
}

interface Forecast extends Course {
  weeks: ForecastWeek[];
  totals: (Flows & { source: string })[];
  items: ForecastItem[];
  smallerItems?: Flows & { count: number };
  leftOut: (Flows & { reason: string; count: number })[];
  assumptions: { code: string; text: string }[];
}

interface CashPosition extends Result {
  asOf: Day;
  balance: Amount;
  accounts: { name: string; currency: string; balance: Amount }[];
  outlook: (Flows & { days: string; net: Amount })[];
  unassignedIncoming: Tally;
  unassignedOutgoing: Tally;
  forecast?: Forecast;
}

interface Comparison {
  period: string;
  from: Day;
  to: Day;
  revenue: Amount;
  profit: Amount;
  revenueYearBefore?: Amount;
  profitYearBefore?: Amount;
}

interface OpenItems {
  total: Amount;
  overdue: Amount;
  overdueCount: number;
  overdueProbablyPaid?: Amount;
  largestOverdue: PartyBalance[];
}

interface OutstandingVat {
  period: string;
  amount: Amount;
  due: Day;
  filed: boolean;
  inUnbookedReceipts?: Amount;
  paidSoFar?: Amount;
}

interface Overview extends Result {
  asOf: Day;
  balance: Amount;
  forecast?: Course & { endWithUsualBusiness?: Amount; warnings?: string[] };
  comparisons?: Comparison[];
  receivables: OpenItems;
  payables: OpenItems;
  vat?: { setAside: Amount; periods: OutstandingVat[] };
  toBook: { unassignedIncoming: Tally; unassignedOutgoing: Tally; invoiceDrafts: number; voucherDrafts: number };
  deadlines: { day: Day; what: string; period?: string; amount?: Amount; name?: string }[];
}

/** Documents have `tax` and `gross`, and bank transactions `received` and `paid`. */
interface Sums { count: number; net: Amount; tax?: Amount; gross?: Amount; received?: Amount; paid?: Amount }
interface Group { key: string; name?: string; count: number }

interface Totals extends Result, Covering, Sums {
  groups: (Group & Sums)[];
  overlap?: Sums;
  foreign?: { currency: string; gross: Amount; grossInEuros: Amount }[];
  leftOut?: { class: string; gross: Amount }[];
  private?: Tally;
}

interface AccountLine { side: string; number?: string; name: string; amount: Amount; derived?: boolean }
interface Earnings { income: Amount; expenses: Amount; profit: Amount }

interface Profit extends Result, Covering, Earnings {
  amounts: string;
  accounts: AccountLine[];
  fixedAssets: AccountLine[];
  notTaxable: AccountLine[];
  groups?: (Group & Earnings & { fixedAssets?: Amount })[];
  overlap?: Earnings & { count: number };
  unassignedIncoming?: Tally;
  unassignedOutgoing?: Tally;
  euer?: Earnings & { adjustments: { reason: string; side: string; amount: Amount }[] };
  bridge?: { step: string; amount: Amount; subtotal: Amount }[];
  balances?: { opening: Amount; closing: Amount; change: Amount };
}

interface VatFigures { base?: Amount; tax?: Amount }

interface VatReturn extends Result, Covering {
  basis: string;
  lines: Record<string, VatFigures>;
  taxOwed: Amount;
  inputTax: Amount;
  payable: Amount;
  filed?: { periods: string[]; coversPeriod: boolean; basis: string; filedOn?: Day; payable?: Amount };
  differences?: { period: string; line: string; ours: Amount; filed: Amount; difference: Amount }[];
  euSales?: (VatFigures & { vatId?: string; line: string })[];
  oneStopShop?: (VatFigures & { country?: string; rate?: string })[];
  line?: string;
  total?: number;
  items?: (VatFigures & { kind: string; number?: string; contact?: string; countsOn: Day })[];
}

interface Postings extends Result, Covering {
  balance: Amount;
  total: number;
  items: { date: Day; accountName: string; amount: Amount; number?: string; name?: string }[];
}

interface Transactions extends Result {
  items: { date: Day; amount: Amount; status: string; name?: string; purpose?: string; currency?: string }[];
}

interface PlanStep {
  tool: string;
  arguments: {
    file?: string;
    supplierName?: string;
    parts?: { account: string; name?: string }[];
    allocations?: { kind: string; amount?: Amount }[];
  };
}

interface StepSubject { name?: string; amount?: Amount; looksLike?: string }

interface PlanItem extends Linked {
  date?: Day;
  amount?: Amount;
  name?: string;
  purpose?: string;
  looksLike?: string;
  documents?: { kind: string; number?: string }[];
  files?: string[];
  warnings?: string[];
  finding?: Linked & {
    check: string;
    problem: string;
    records: (Linked & { objectName: string; number?: string; name?: string; date?: Day; amount: Amount })[];
  };
  topic?: string;
  question?: string;
  how?: string;
}

interface MonthPlan extends Result, Covering {
  ready: boolean;
  steps: PlanStep[];
  stepSubjects?: StepSubject[];
  questions: PlanItem[];
  inSevdesk: PlanItem[];
  unusedFiles?: { file: string; problem?: string }[];
  totals?: { steps: number; questions: number; inSevdesk: number; unusedFiles: number };
}
