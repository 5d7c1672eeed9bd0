// The map of core: a dot for each digit, as far as core is in use.

import { $, fiveDigits, isShown } from "./dom.js";
import { bytesOf } from "./files.js";
import { on, send } from "./link.js";

const SHAPES = [
  [50, 25],
  [100, 50],
  [200, 100],
  [250, 160],
  [300, 200],
]; // Columns and rows.
const [OTHER, CODE, DATA] = [0, 1, 2];
const INKS = [
  // For a zero, and for any other digit.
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
const CHANGED = [255, 184, 61],
  NEXT = [255, 92, 70],
  POINTER = [255, 255, 255];
const MOVES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [0, -10],
  PageDown: [0, 10],
};

const canvas = $("core");
let kinds = new Uint8Array(60_000),
  core = new Uint8Array(0),
  before = core,
  declared = 0,
  next = 0,
  pointer = null,
  due = false;

export function drawCore() {
  due = false;
  if (!core.length || !isShown("workshop")) return;
  const used = Math.max(declared, next, core.findLastIndex(Boolean));
  const image = new ImageData(...SHAPES.find(([columns, rows]) => columns * rows > used));
  const shown = image.width * image.height;
  const ink = (address, colour) => address < shown && image.data.set(colour, 4 * address);
  image.data.fill(255);
  core.subarray(0, shown).forEach((digit, address) => {
    const changed = before.length === core.length && digit !== before[address];
    ink(address, changed ? CHANGED : INKS[kinds[address]][digit ? 1 : 0]);
  });
  for (let digit = 0; digit < 12; digit++) ink((next + digit) % core.length, NEXT);
  if (pointer !== null) ink(pointer, POINTER);
  const rest = shown < core.length ? " The rest is zeros." : "";
  $("extent").textContent = `00000 to ${fiveDigits(shown - 1)}, ${image.width} to a row.${rest}`;
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function redraw() {
  if (!due) requestAnimationFrame(drawCore);
  due = true;
}

function pointAt(address) {
  address = Math.min(Math.max(address, 0), canvas.width * canvas.height - 1);
  if (address === pointer) return;
  pointer = address;
  send("inspect", { address });
  redraw();
}

on("program", ({ statements }) => {
  kinds.fill(OTHER);
  for (const [, address, length, isCode] of statements) {
    kinds.fill(isCode ? CODE : DATA, Math.max(address, 0), Math.max(address + length, 0));
  }
  declared = kinds.findLastIndex(Boolean);
  core = new Uint8Array(0);
});
on("core", ({ digits }) => {
  [before, core] = [core, bytesOf(digits)];
  redraw();
});
on("console", ({ address }) => {
  next = address;
  redraw();
});
on("place", ({ text }) => ($("place").textContent = text));

for (const type of ["pointermove", "pointerdown"]) {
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
  pointAt(pointer === null ? next : pointer + across + down * canvas.width);
});
