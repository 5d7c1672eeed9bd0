// The elements of index.html, as types for tsc. The browser never loads this file.

type Attributes = Record<string, string | number>;
type Children = (Node | string)[];

/** The elements whose class matters to the scripts, by id. */
interface ElementsById {
  core: HTMLCanvasElement;
  "instructions-box": HTMLTextAreaElement;
  "cases-box": HTMLTextAreaElement;
  "assignment-boxes": HTMLDialogElement;
  "handing-in": HTMLDialogElement;
  belongings: HTMLDialogElement;
  docent: HTMLDialogElement;
  invitation: HTMLDialogElement;
  "still-there": HTMLDialogElement;
  student: HTMLInputElement;
  "docent-code": HTMLInputElement;
  "idle-time": HTMLSelectElement;
  forgets: HTMLSelectElement;
  "data-cards": HTMLTextAreaElement;
  plot: HTMLCanvasElement;
  "more-units": HTMLDetailsElement;
  "disk-check": HTMLInputElement;
  "plotter-connected": HTMLInputElement;
  "command-form": HTMLFormElement;
  "field-form": HTMLFormElement;
  "jotto-again": HTMLFormElement;
  keyboard: HTMLFormElement;
  "my-word": HTMLFormElement;
  command: HTMLInputElement;
  field: HTMLInputElement;
  hints: HTMLInputElement;
  "io-check": HTMLInputElement;
  keys: HTMLInputElement;
  overflow: HTMLInputElement;
  "source-name": HTMLInputElement;
  naming: HTMLDialogElement;
  "share-link": HTMLInputElement;
  share: HTMLDialogElement;
  value: HTMLInputElement;
  word: HTMLInputElement;
  "ways-meter": HTMLMeterElement;
  "all-lamps": HTMLInputElement;
  "parity-check": HTMLInputElement;
  first: HTMLInputElement;
  second: HTMLInputElement;
  "cycle-slider": HTMLInputElement;
  "sum-form": HTMLFormElement;
  entry: HTMLDialogElement;
  operation: HTMLSelectElement;
  "cycle-pace": HTMLSelectElement;
  deck: HTMLSelectElement;
  "memory-size": HTMLSelectElement;
  model: HTMLSelectElement;
  object: HTMLSelectElement;
  "set-aside": HTMLSelectElement;
  shipped: HTMLSelectElement;
  sources: HTMLSelectElement;
  speed: HTMLSelectElement;
  strategy: HTMLSelectElement;
  what: HTMLSelectElement;
}

type ElementWithId<Id> = Id extends keyof ElementsById ? ElementsById[Id] : HTMLElement;

/** The class of what a selector finds, judged by the tag in such as "nav a" or "form.keyboard". */
type ElementOf<Selector> = Selector extends keyof HTMLElementTagNameMap
  ? HTMLElementTagNameMap[Selector]
  : Selector extends `${string} ${infer Last}`
    ? ElementOf<Last>
    : Selector extends `${infer Tag}${"." | "["}${string}`
      ? ElementOf<Tag>
      : HTMLElement;
