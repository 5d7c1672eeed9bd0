// The map of core: a dot for each digit, as far as core is in use.

import { $, fiveDigits, isShown } from "./dom.js";
import { bytesOf } from "./files.js";
import { on, send } from "./link.js";

/** Columns and rows. The map takes the first size that holds the part of core in use. */
const MAP_SIZES = [
  [50, 25],
  [100, 50],
  [200, 100],
  [250, 160],
  [300, 200],
];
const [OTHER, CODE, DATA] = [0, 1, 2];

/** For each of those three kinds, the colour of a zero and the colour of any other digit. */
const COLOURS = [
  [
    [34, 39, 43],
    [140, 150, 156],
  ],
  [
    [44, 84, 112],
    [110, 178, 226],
  ],
  [
    [40, 68, 52],
    [126, 204, 140],
  ],
];
const CHANGED = [255, 184, 61];
const NEXT = [255, 92, 70];
const POINTER = [255, 255, 255];
/** @type {Record<string, [across: number, down: number]>} */
const MOVES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [0, -10],
  PageDown: [0, 10],
};

const canvas = $("core");
const kinds = new Uint8Array(60_000); // OTHER, CODE or DATA, by address.
let core = new Uint8Array(0);
let previousCore = core;
let programEnd = 0;
let nextInstruction = 0;
/** @type {number | null} The address that the mouse or the arrow keys have chosen. */
let pointer = null;
let isRedrawRequested = false;

/** Draw the map, if the workshop is shown. */
export function drawCore() {
  isRedrawRequested = false;
  if (!core.length || !isShown("workshop")) return;
  const used = Math.max(programEnd, nextInstruction, core.findLastIndex(Boolean));
  const [width, height] = MAP_SIZES.filter(([columns, rows]) => columns * rows > used)[0];
  const image = new ImageData(width, height);
  const shown = image.width * image.height;
  /** @type {(address: number, colour: number[]) => void} */
  const paint = (address, colour) => address < shown && image.data.set(colour, 4 * address);
  image.data.fill(255);
  core.subarray(0, shown).forEach((digit, address) => {
    const changed = previousCore.length === core.length && digit !== previousCore[address];
    paint(address, changed ? CHANGED : COLOURS[kinds[address]][digit ? 1 : 0]);
  });
  for (let digit = 0; digit < 12; digit++) paint((nextInstruction + digit) % core.length, NEXT);
  if (pointer !== null) paint(pointer, POINTER);
  const rest = shown < core.length ? " The rest is zeros." : "";
  $("extent").textContent = `00000 to ${fiveDigits(shown - 1)}, ${image.width} to a row.${rest}`;
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

function requestRedraw() {
  if (!isRedrawRequested) requestAnimationFrame(drawCore);
  isRedrawRequested = true;
}

/**
 * Highlight an address, and ask the machine what is there.
 * @param {number} address
 */
function pointAt(address) {
  address = Math.min(Math.max(address, 0), canvas.width * canvas.height - 1);
  if (address === pointer) return;
  pointer = address;
  send("inspect", { address });
  requestRedraw();
}

on("program", ({ statements }) => {
  kinds.fill(OTHER);
  for (const [, address, length, isCode] of statements) {
    kinds.fill(isCode ? CODE : DATA, Math.max(address, 0), Math.max(address + length, 0));
  }
  programEnd = kinds.findLastIndex(Boolean);
  core = new Uint8Array(0);
});
on("core", ({ digits }) => {
  [previousCore, core] = [core, bytesOf(digits)];
  requestRedraw();
});
on("console", ({ address }) => {
  nextInstruction = address;
  requestRedraw();
});
on("place", ({ text }) => ($("place").textContent = text));

for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
  canvas.addEventListener(type, ({ offsetX, offsetY }) => {
    const column = Math.min(
      Math.floor((offsetX / canvas.clientWidth) * canvas.width),
      canvas.width - 1,
    );
    pointAt(canvas.width * Math.floor((offsetY / canvas.clientHeight) * canvas.height) + column);
  });
}
canvas.addEventListener("keydown", (event) => {
  if (!(event.key in MOVES)) return;
  event.preventDefault();
  const [across, down] = MOVES[event.key];
  pointAt(pointer === null ? nextInstruction : pointer + across + down * canvas.width);
});
