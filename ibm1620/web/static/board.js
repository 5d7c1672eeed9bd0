// The tic-tac-toe board. It draws what it is told, and knows no rule of the game.

import { $, element, find, svgElement } from "./dom.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 };
/** @type {Record<string, string>} */
const OWNERS = { X: "your X", O: "the 1620’s O" };

/** @param {string} mark */
const drawMark = (mark) =>
  svgElement(
    "svg",
    { viewBox: "0 0 100 100", class: `mark ${mark}`, "aria-hidden": "true" },
    mark === "X"
      ? svgElement("path", { d: "M26 26L74 74M74 26L26 74", pathLength: 1 })
      : svgElement("circle", { cx: 50, cy: 50, r: 27, pathLength: 1 }),
  );

/** Nine buttons that show the marks, the forbidden squares and a hint. */
export class Board {
  /** @type {Pick<Replies["board"], "marks" | "forbidden" | "line">} */
  #state = { marks: {}, forbidden: {}, line: "" };
  /** @type {string | null} */
  #hint = null;

  /** @param {(square: string) => void} play Called when a square is clicked. */
  constructor(play) {
    this.squares = [..."123456789"].map((name) => {
      const square = element(
        "button",
        { "data-square": name },
        element("small", {}, name),
        element("span"),
      );
      square.addEventListener("click", ({ detail }) => detail < 2 && play(name));
      return square;
    });
    $("board").append(...this.squares);
    $("board").addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const from = this.squares.indexOf(/** @type {HTMLButtonElement} */ (event.target));
      this.squares[from + ARROWS[event.key]]?.focus();
    });
    this.#draw();
  }

  /**
   * Show a position, with no hint.
   * @param {Replies["board"]} state
   */
  show(state) {
    [this.#state, this.#hint] = [state, null];
    this.#draw();
  }

  /**
   * Mark a square as the hint. Null removes the hint.
   * @param {string | null} square
   */
  suggest(square) {
    this.#hint = square && this.#state.marks[square] ? null : square; // It is for the next game.
    this.#draw();
  }

  #draw() {
    const { marks, forbidden, line } = this.#state;
    for (const square of this.squares) {
      const name = square.dataset.square ?? "";
      const mark = marks[name] ?? "";
      const card = forbidden[name];
      if (mark !== square.dataset.mark) {
        square.querySelector(".mark")?.remove();
        if (mark) square.append(drawMark(mark));
        square.dataset.mark = mark;
      }
      square.classList.toggle("in-line", line.includes(name));
      square.classList.toggle("forbidden", Boolean(card));
      square.classList.toggle("hinted", name === this.#hint);
      const notes = [
        card && `O is forbidden by card ${card}`,
        name === this.#hint && "play here",
      ].filter(Boolean);
      find(square, "span").textContent = notes.join("\n");
      square.setAttribute(
        "aria-label",
        [`Square ${name}`, OWNERS[mark] ?? "free", ...notes].join(", "),
      );
    }
  }
}
