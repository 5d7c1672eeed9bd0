// The plotter's drawing. It is shown, in the console or the workshop, once there is a stroke.

import { $, isShown, reveal } from "./dom.js";
import { on, send } from "./link.js";

const INCH = 100; // Steps. The paper that is shown grows by whole inches.
const MARGIN = 25; // Steps.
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

/** Draw everything afresh, as large as the canvas has room for on the screen. */
function redraw() {
  if (edges === NOTHING) return;
  const width = edges.right - edges.left + 2 * MARGIN;
  const height = edges.bottom - edges.top + 2 * MARGIN;
  const room = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  const scale = room * devicePixelRatio;
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  context.scale(scale, scale);
  context.translate(MARGIN - edges.left, MARGIN - edges.top);
  context.lineWidth = Math.max(1.5, 1 / room);
  context.lineCap = context.lineJoin = "round";
  context.strokeStyle = "#14213d";
  context.stroke(drawing);
}

/** @param {number[][]} strokes */
function draw(strokes) {
  // The last tiny move makes a stroke that has no length show as a dot.
  const added = new Path2D(strokes.map((stroke) => `M${stroke.join(" ")}h0.01`).join(""));
  const oldEdges = edges;
  drawing.addPath(added);
  edges = edgesAround(strokes);
  if (edges === oldEdges) context.stroke(added);
  else redraw();
}

on("plotted", ({ connected, fresh, strokes, whole }) => {
  const wasHidden = $("plotter").hidden;
  if (fresh) [drawing, edges] = [new Path2D(), NOTHING];
  if (strokes.length) draw(strokes);
  $("plotter-connected").checked = connected;
  $("plot-cut").hidden = whole;
  $("plotter").hidden = edges === NOTHING;
  if (wasHidden && !$("plotter").hidden && (isShown("console") || isShown("workshop")))
    reveal($("plotter"));
});

$("plotter-connected").addEventListener("change", () =>
  send("plotter", { on: $("plotter-connected").checked }),
);
$("download-plot").addEventListener("click", () => send("download", { what: "plot" }));
new ResizeObserver(redraw).observe(canvas);
