// The types that the files of the renderer share. Only the type checker reads this file.

type Language = "de" | "en";
type Arguments = Record<string, unknown>;

/** What can stand in an element. A string is always text, and what is absent or false is skipped. */
type Content = Node | string | false | undefined | Content[];

/** The English and the German words for each code of a result. */
type Wording = Record<string, [english: string, german: string]>;

interface Setup {
  tool: string;
  language: Language;
  followsHostLanguage: boolean;
  report?: { arguments: Arguments; pages: Result[]; company?: string };
  callUrl?: string;
}

interface HostContext {
  theme?: string;
  locale?: string;
  displayMode?: string;
  availableDisplayModes?: string[];
  containerDimensions?: { height?: number; maxHeight?: number };
  safeAreaInsets?: Record<string, number>;
  styles?: { variables?: Record<string, string | undefined> };
}

interface ToolResult { content?: { type: string; text?: string }[]; isError?: boolean }

/** A result with all the pages that were read of it, and the call that it answers. */
interface Answer<Figures> {
  result: Figures;
  pages: Figures[];
  /** They are unknown if the host has not sent them. */
  args?: Arguments;
  origin?: Drill;
}

/** The call that gives the records behind a figure. */
interface Drill {
  view: View<any>;
  args: Arguments;
  title: string;
  /** The view's `total` has to be one of these, or else the user is warned. */
  figures: Amount[];
  /** Postings of income are negative, and are turned round so that they add up to the figure. */
  isCredit?: boolean;
  /** The first of `figures` is without VAT, so its records differ from what the bank shows. */
  isNet?: boolean;
}

/** The top of a view, and all that the chat shows until the user asks for more. */
interface Summary { lead: Content; alert?: Content; chart?: Content; facts?: Content[] }

interface View<Figures> {
  tool: string;
  title(args: Arguments | undefined): string;
  subtitle(answer: Answer<Figures>): string;
  /** The figure that this view explains when it is opened from another. */
  total?(answer: Answer<Figures>): Amount | undefined;
  summary(answer: Answer<Figures>): Summary;
  sections(answer: Answer<Figures>): Content;
}

type Progress = "loading" | "answered" | "cancelled" | "unreadable" | "unreachable";

/** The report itself, or the records that were opened from it. */
interface Sheet {
  view: View<any>;
  args?: Arguments;
  origin?: Drill;
  progress: Progress;
  pages: Result[];
  nextPage?: "loading" | "failed";
  /** Where the user was when they left it for another sheet. */
  left?: { scrollY: number; control: number };
}

interface Column {
  label: string;
  /** A narrow table shows the `main` figure beside the name, and the other columns below. */
  kind?: "main" | "figure" | "bar";
}

interface Row {
  name: Content;
  detail?: Content;
  cells: Content[];
  drill?: Drill;
  link?: string;
  kind?: "heading" | "total" | "marked";
}

interface BarRow { label: Content; amount: Amount; tone?: string; span?: [start: Amount, end: Amount] }
