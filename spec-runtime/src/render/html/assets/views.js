// What report pages and the explorer both do with a picture.
"use strict";

const KEYS = new Map(Object.entries({
  ArrowRight: "next", ArrowDown: "next", j: "next",
  ArrowLeft: "previous", ArrowUp: "previous", k: "previous",
  Home: "first", End: "last", f: "fault",
}));

// The move that a key asks for. Source, text and fields keep their keys while they have the focus.
function moveOf(event) {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isTaken = event.target.closest(".source, pre, input, select, textarea");
  return isModified || isTaken ? undefined : KEYS.get(event.key);
}

// Scrolls an item's own box, and never the page, until the item is well inside it.
function reveal(item, isOpening) {
  const box = item.closest("[data-scrolls]");
  const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  const shift = (start, end, min, max) => Math.min(start - min, Math.max(0, end - max));
  const isOperation = item.matches(".operation");
  // Rows follow each other, so their neighbours matter. Those of a client don't.
  const margin = isOperation ? 24 : outer.height / (isOpening ? 3 : 4);
  const above = Math.max(margin, box.querySelector("thead")?.offsetHeight ?? 0);
  box.scrollTop += shift(inner.top, inner.bottom, outer.top + above, outer.bottom - margin);
  if (isOperation) {
    const side = outer.width / 5;
    // What is wrong with an operation shows where it returns, so a long one is seen by its end.
    const start = item.matches(".fault") ? Math.max(inner.left, inner.right - side) : inner.left;
    box.scrollLeft += shift(start, inner.right, outer.left + side, outer.right - side);
  }
}

// Marks the item with this index, and its arrows.
function highlight(picture, step, isOpening) {
  for (const item of picture.querySelectorAll(".selected")) item.classList.remove("selected");
  for (const item of picture.querySelectorAll(`[data-step="${step}"], [data-from="${step}"], [data-to="${step}"]`)) {
    item.classList.add("selected");
    if (item.dataset.step) reveal(item, isOpening);
  }
}

function drawArrows(timeline) {
  const [lanes, rows] = ["th.lane", "[data-step]"].map((all) => timeline.querySelectorAll(all));
  // A dot is this far below the top of its row, and an arrow stops this far short of its centre.
  const [drop, gap] = [14, 7];
  const shapes = [...timeline.querySelectorAll(".arrow")].map((arrow) => {
    const { from, to } = arrow.dataset;
    const [x1, x2] = arrow.dataset.lanes.split(" ").map((lane) => lanes[lane].offsetLeft + lanes[lane].offsetWidth / 2);
    const y1 = from ? rows[from].offsetTop + drop : 0;
    // A message that is still on its way ends just below its sender's row.
    const y2 = to ? rows[to].offsetTop + drop : y1 + drop;
    // A long straight arrow would run along a lane, so it bends beside the receiver's lane.
    const bends = y2 - y1 > 8 * drop || x1 === x2;
    const [x, y] = bends ? [x2 + (x1 < x2 ? -9 : 9), Math.max(y2 - drop, y1 + gap)] : [x1, y1];
    const short = gap / Math.max(gap, Math.hypot(x2 - x, y2 - y));
    const via = bends ? `L${x} ${Math.min(y1 + drop, y)} V${y}` : "";
    return [arrow, `M${x1} ${y1} ${via} L${x2 - (x2 - x) * short} ${y2 - (y2 - y) * short}`];
  });
  for (const [arrow, shape] of shapes) arrow.setAttribute("d", shape);
}

for (const timeline of document.querySelectorAll(".timeline")) {
  drawArrows(timeline);
  new ResizeObserver(() => {
    drawArrows(timeline);
    // At another width the rows wrap differently, which moves the selected one.
    timeline.querySelectorAll("[data-step].selected").forEach((row) => reveal(row, true));
  }).observe(timeline);
}
