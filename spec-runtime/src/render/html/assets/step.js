// Stepping. Every frame is in the page already; this only picks the one that is visible.
"use strict";

const KEYS = new Map(Object.entries({
  ArrowRight: "next", ArrowDown: "next", j: "next",
  ArrowLeft: "previous", ArrowUp: "previous", k: "previous",
  Home: "first", End: "last",
}));

// Scrolls an item's own box, and never the page, until the item is well inside it.
function reveal(item, isOpening) {
  const box = item.closest("[data-scrolls]");
  const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  const shift = (start, end, min, max) => Math.min(start - min, Math.max(0, end - max));
  const isOperation = item.matches(".operation");
  // Rows follow each other, so their neighbours matter. Those of a client don't.
  const margin = isOperation ? 24 : outer.height / (isOpening ? 3 : 4);
  box.scrollTop += shift(inner.top, inner.bottom, outer.top + margin, outer.bottom - margin);
  if (isOperation) {
    const side = outer.width / 5;
    // What is wrong with an operation shows where it returns, so a long one is seen by its end.
    const start = item.matches(".fault") ? Math.max(inner.left, inner.right - side) : inner.left;
    box.scrollLeft += shift(start, inner.right, outer.left + side, outer.right - side);
  }
}

// Scrolls a frame no further than it takes to show its first change.
function revealChange(frame) {
  const [box, change] = [frame.parentElement, frame.querySelector(".changed, .added, .removed")];
  box.scrollTop = 0;
  if (change) box.scrollTop = change.getBoundingClientRect().top + 60 - box.getBoundingClientRect().bottom;
}

// The keys that lead to a node of a state's tree.
function pathOf(node) {
  if (!node) return "";
  return `${pathOf(node.parentElement.closest("details"))}/${node.firstChild.firstChild.textContent}`;
}

function start(walkthrough) {
  const frames = walkthrough.querySelector(".frames").children;
  const last = frames.length - 1;
  const opening = Number(walkthrough.dataset.opening);
  // What the reader has unfolded stays so from state to state.
  const unfolded = new Set();
  let current = opening;

  function select(step, isOpening = false) {
    frames[current].hidden = true;
    current = step;
    frames[current].hidden = false;
    for (const node of frames[current].querySelectorAll("details.same")) {
      node.open = unfolded.has(pathOf(node));
    }
    revealChange(frames[current]);
    for (const item of walkthrough.querySelectorAll(".selected")) item.classList.remove("selected");
    const related = `[data-step="${step}"], [data-from="${step}"], [data-to="${step}"]`;
    for (const item of walkthrough.querySelectorAll(related)) {
      item.classList.add("selected");
      if (item.dataset.step) reveal(item, isOpening);
    }
  }

  const moves = {
    first: () => 0,
    previous: () => Math.max(current - 1, 0),
    next: () => (current < last ? current + 1 : Number(walkthrough.dataset.again ?? last)),
    last: () => last,
  };

  document.addEventListener("keydown", (event) => {
    if (!KEYS.has(event.key) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    select(moves[KEYS.get(event.key)]());
  });

  walkthrough.addEventListener("click", (event) => {
    const target = event.target.closest("[data-move], [data-step], summary");
    if (!target) return;
    if (target.dataset.move) select(moves[target.dataset.move]());
    else if (target.dataset.step) select(Number(target.dataset.step));
    else if (target.parentElement.open) unfolded.delete(pathOf(target.parentElement));
    else unfolded.add(pathOf(target.parentElement));
  });

  select(opening, true);
}

document.querySelectorAll(".walkthrough").forEach(start);
