// The messages of docs/protocol.md, as types for tsc. The browser never loads this file.

type GuessingGame = "fortyfour" | "jotto";
type Room = "ttt" | GuessingGame | "add" | "library" | "console" | "workshop";

/** Any request or reply. */
type Message = { type: string; [member: string]: unknown };

/** A punched card, by column. In `holes`, row 12 is bit 11. */
type Card = { print: string[]; holes: number[] };

/** A card that tic-tac-toe has punched, with its text and what it means. */
type Lesson = Card & {
  card: string;
  meaning: string;
  code: string;
  marks?: Record<string, string>;
  mistake?: string;
};

/** An error or warning in a source. Lines and columns count from 1. */
type Diagnostic = {
  line: number;
  column: number;
  width: number;
  severity: string;
  message: string;
  hint: string;
};

/** A file of the library, and where it is downloaded from. */
type LibraryFile = { name: string; address: string; sha256: string };

/** A program of the library. */
type Entry = {
  name: string;
  shelf: string;
  summary: string;
  credit: string;
  how: string;
  takes_source: boolean;
  downloads: LibraryFile[];
};

type Statement = [line: number, address: number, length: number, isCode: boolean];
type Field = [symbol: string, address: number, value: string, isWatched: boolean];

/** The type of each request that the page can send. */
type RequestType =
  | GuessingGame
  | "ack"
  | "ttt"
  | "ttt-source"
  | "ttt-original"
  | "square"
  | "new-game"
  | "hint"
  | "brainwash"
  | "feed"
  | "train"
  | "download-lessons"
  | "answer"
  | "fortyfour-key"
  | "my-word"
  | "look-inside"
  | "fetched"
  | "shelf"
  | "pick"
  | "key"
  | "type"
  | "command"
  | "speed"
  | "build"
  | "upload"
  | "shipped"
  | "bring-back"
  | "tables"
  | "download"
  | "data-cards"
  | "mount"
  | "unmount"
  | "download-pack"
  | "plotter"
  | "open"
  | "open-link"
  | "grade"
  | "check-cases"
  | "demonstrate"
  | "check"
  | "assemble"
  | "breakpoint"
  | "sum"
  | "watch-instruction"
  | "hover"
  | "inspect"
  | "download-object";

/** The members of each reply, by its type. */
interface Replies {
  hello: {
    protocol: number;
    version: string;
    compiled: boolean;
    largest_upload: number;
    longest_source: number;
    decks: string[];
    sources: Record<string, string>;
  };
  refused: { request: string; text: string; stopped?: boolean };
  closed: { text: string };
  notice: { text: string; undo?: number };
  bench: {
    set_aside: [number: number, description: string][];
    has_work: boolean;
    lacks_tables: boolean;
  };
  file: { name: string; data: string };
  typed: { sheet: string; text: string; fresh: boolean; keystroke?: number };
  board: {
    marks: Record<string, string>;
    say: string;
    result: string;
    line: string;
    forbidden: Record<string, number>;
  };
  lessons: {
    lessons: Lesson[];
    replaced: boolean;
    ways: number | null;
    all_ways: number | null;
    beatable: boolean | null;
    deck: string | null;
  };
  punched: { lesson: Lesson; ways: number | null; beatable: boolean | null };
  hint: { square: string | null; detour: string | null; say: string };
  version: { name: string | null };
  training: { on: boolean };
  advice: { text: string; word: string; unknown: string };
  "words-added": { words: string[] };
  inside: object;
  frame: object;
  shelf: { entries: Entry[] };
  picked: object;
  guide: { title: string; how: string; notes: string[] };
  wanted: { files: LibraryFile[]; request: { type: RequestType } };
  reply: { line: string; text: string };
  source: { name: string; text: string; loaded: boolean };
  work: {
    name: string;
    text: string;
    cards: string;
    switches: string;
    breakpoints: number[];
    instructions: string;
    cases: string;
    student: string;
  };
  "shared-lessons": { name: string; text: string };
  "cases-checked": { text: string; is_right: boolean };
  graded: { passed: boolean; text: string };
  "real-time": { game: string; text: string };
  "punched-text": { cards: string; tape: string; whole: boolean };
  job: { state: "none" | "monitor" | "running" | "ended" | "failed"; text: string };
  monitor: { lines: string; listing: string };
  pack: { drive: number; name: string; data: string | null; changed: boolean };
  plotted: { connected: boolean; fresh: boolean; strokes: number[][]; whole: boolean };
  disks: {
    drives: {
      name: string;
      cylinder: number;
      changed: boolean;
      on_loan: boolean;
      programs: string[];
    }[];
    switches: Record<string, boolean>;
    stop_on_check: boolean;
  };
  checked: {
    edition: number;
    language: "SPS" | "FORTRAN";
    in_columns: boolean;
    playable?: boolean;
    errors: number;
    diagnostics: Diagnostic[];
  };
  hover: { line: number; column: number; text: string; manual: string };
  place: { text: string };
  program: { name: string; text: string | null; statements: Statement[] };
  console: {
    model: number;
    memory: number;
    running: boolean;
    reason: string;
    ending: string | null;
    device: string;
    report: string;
    progress: string;
    address: number;
    digits: number[];
    instruction: string;
    line: number | null;
    halt_line: number | null;
    breakpoints: number[];
    remedies: string[];
    indicators: number[];
    stop_on_overflow: boolean;
    stop_on_io_check: boolean;
    stop_on_parity_check: boolean;
  };
  lamps: {
    lit: string[];
    digits: Record<string, number[]>;
    addresses: Record<string, string>;
    is_between: boolean;
    words: string;
  };
  cycles: {
    title: string;
    rows: [name: string, first: number, digits: number[]][];
    tables: number[];
    cycles: {
      trigger: string;
      address: number | null;
      words: string;
      stored: [address: number, digit: number][];
      carry: boolean;
    }[];
    done: number;
    verdict: string;
    is_sum: boolean;
    is_right: boolean;
  };
  media: {
    hopper: number;
    stacker: number;
    tape_left: number;
    tape_punched: number;
    next_card: Card | null;
    last_card: Card | null;
    tape_ahead: number[];
    tape_behind: number[];
  };
  devices: { devices: { name: string; status: string; download: string | null }[] };
  fields: { fields: Field[] };
  core: { digits: string };
}
