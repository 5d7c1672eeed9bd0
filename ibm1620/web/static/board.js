// The tic-tac-toe board. It draws what it is told, and knows no rule of the game.

import { $, element, shape } from "./dom.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 };
const OWNERS = { X: "your X", O: "the 1620’s O" };

const drawn = (mark) =>
  shape(
    "svg",
    { viewBox: "0 0 100 100", class: `mark ${mark}`, "aria-hidden": "true" },
    mark === "X"
      ? shape("path", { d: "M26 26L74 74M74 26L26 74", pathLength: 1 })
      : shape("circle", { cx: 50, cy: 50, r: 27, pathLength: 1 }),
  );

export class Board {
  #state = { marks: {}, forbidden: {}, line: "" };
  #hint = null;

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
      this.squares[this.squares.indexOf(event.target) + ARROWS[event.key]]?.focus();
    });
    this.#draw();
  }

  show(state) {
    [this.#state, this.#hint] = [state, null];
    this.#draw();
  }

  suggest(square) {
    this.#hint = square;
    this.#draw();
  }

  #draw() {
    const { marks, forbidden, line } = this.#state;
    for (const square of this.squares) {
      const name = square.dataset.square,
        mark = marks[name] ?? "",
        card = forbidden[name];
      if (mark !== square.dataset.mark) {
        square.querySelector(".mark")?.remove();
        if (mark) square.append(drawn(mark));
        square.dataset.mark = mark;
      }
      square.classList.toggle("in-line", line.includes(name));
      square.classList.toggle("forbidden", Boolean(card));
      square.classList.toggle("hinted", name === this.#hint);
      const notes = [
        card && `O is forbidden by card ${card}`,
        name === this.#hint && "play here",
      ].filter(Boolean);
      square.querySelector("span").textContent = notes.join("\n");
      square.setAttribute(
        "aria-label",
        [`Square ${name}`, OWNERS[mark] ?? "free", ...notes].join(", "),
      );
    }
  }
}
