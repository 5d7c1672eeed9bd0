// The plotter's drawing. It is shown, in the console or the workshop, once there is a stroke.

import { $, isShown } from "./dom.js";
import { on, send } from "./link.js";

const INCH = 100; // Steps. The paper that is shown grows by whole inches.
const MARGIN = 25; // Steps.
const LONGER_SIDE = 1100; // Pixels of the canvas.
const NOTHING = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

const canvas = $("plot");
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
let drawing = new Path2D();
let edges = NOTHING;

/**
 * The edges of paper that has room for these strokes too. It is `edges` itself if that has.
 * @param {number[][]} strokes
 */
function edgesAround(strokes) {
  let { left, top, right, bottom } = edges;
  for (const stroke of strokes) {
    for (let at = 0; at < stroke.length; at += 2) {
      left = Math.min(left, Math.floor(stroke[at] / INCH) * INCH);
      right = Math.max(right, Math.ceil(stroke[at] / INCH) * INCH);
      top = Math.min(top, Math.floor(stroke[at + 1] / INCH) * INCH);
      bottom = Math.max(bottom, Math.ceil(stroke[at + 1] / INCH) * INCH);
    }
  }
  const wanted = { left, top, right, bottom };
  return JSON.stringify(wanted) === JSON.stringify(edges) ? edges : wanted;
}

/** Make the canvas a blank sheet that reaches to `edges`. */
function newSheet() {
  const width = edges.right - edges.left + 2 * MARGIN;
  const height = edges.bottom - edges.top + 2 * MARGIN;
  const scale = LONGER_SIDE / Math.max(width, height);
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  context.scale(scale, scale);
  context.translate(MARGIN - edges.left, MARGIN - edges.top);
  context.lineWidth = Math.max(1.5, 2 / scale);
  context.lineCap = context.lineJoin = "round";
  context.strokeStyle = "#14213d";
}

/** @param {number[][]} strokes */
function draw(strokes) {
  // The last tiny move makes a stroke that has no length show as a dot.
  const added = new Path2D(strokes.map((stroke) => `M${stroke.join(" ")}h0.01`).join(""));
  const oldEdges = edges;
  drawing.addPath(added);
  edges = edgesAround(strokes);
  if (edges !== oldEdges) newSheet();
  context.stroke(edges === oldEdges ? added : drawing);
}

/** Move the one drawing into the room that is shown. */
function placeDrawing() {
  $(location.hash === "#workshop" ? "workshop-typewriter" : "printer").after($("plotter"));
}

on("plotted", ({ connected, fresh, strokes, whole }) => {
  const wasHidden = $("plotter").hidden;
  if (fresh) [drawing, edges] = [new Path2D(), NOTHING];
  if (strokes.length) draw(strokes);
  $("plotter-connected").checked = connected;
  $("plot-cut").hidden = whole;
  $("plotter").hidden = edges === NOTHING;
  if (wasHidden && !$("plotter").hidden && (isShown("console") || isShown("workshop")))
    $("plotter").scrollIntoView({ block: "nearest" });
});

$("plotter-connected").addEventListener("change", () =>
  send("plotter", { on: $("plotter-connected").checked }),
);
$("download-plot").addEventListener("click", () => send("download", { what: "plot" }));
addEventListener("hashchange", placeDrawing);
placeDrawing();
