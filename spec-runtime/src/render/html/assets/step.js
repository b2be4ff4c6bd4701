// Stepping. Every frame is in the page already; this only picks the one that is visible.

// Scrolls a frame no further than it takes to show its first change, unless it has a finding.
function revealChange(frame) {
  const [box, first] = [frame.parentElement, frame.querySelector(".finding, .changed, .added, .removed")];
  box.scrollTop = 0;
  if (first) box.scrollTop = first.getBoundingClientRect().top + 60 - box.getBoundingClientRect().bottom;
}

// The keys that lead to a node of a state's tree.
function pathOf(node) {
  if (!node) return "";
  return `${pathOf(node.parentElement.closest("details"))}/${node.firstChild.firstChild.textContent}`;
}

// The names that the address has for frames.
const names = new Set();

function newName(wanted) {
  let name = wanted;
  for (let copy = 2; names.has(name); copy++) name = `${wanted}.${copy}`;
  names.add(name);
  return `#${name}`;
}

// The keys move through the walkthrough that was used last.
let active;

function start(walkthrough) {
  const frames = [...walkthrough.querySelector(".frames").children];
  const hashes = frames.map((frame) => newName(frame.dataset.name));
  const last = frames.length - 1;
  const opening = Number(walkthrough.dataset.opening);
  // What the reader has unfolded stays so from state to state.
  const unfolded = new Set();
  let current = opening;

  function show(step, isOpening) {
    // The browser's search looks into a frame that is hidden in this way.
    frames[current].setAttribute("hidden", "until-found");
    current = step;
    frames[current].removeAttribute("hidden");
    highlight(walkthrough, step, isOpening);
  }

  function select(step, isOpening = false) {
    show(step, isOpening);
    for (const node of frames[current].querySelectorAll("details.same")) {
      node.open = unfolded.has(pathOf(node));
    }
    revealChange(frames[current]);
  }

  const moves = {
    first: () => 0,
    previous: () => Math.max(current - 1, 0),
    next: () => (current < last ? current + 1 : Number(walkthrough.dataset.again ?? last)),
    last: () => last,
    fault: () => (walkthrough.querySelector("[data-move=fault]") ? opening : current),
  };

  function remember() {
    active = walkthrough;
    history.replaceState(null, "", hashes[current]);
  }

  function followAddress() {
    const step = hashes.indexOf(location.hash);
    if (step < 0) return;
    active = walkthrough;
    select(step, true);
    if (walkthrough !== document.querySelector(".walkthrough")) walkthrough.scrollIntoView();
  }

  document.addEventListener("keydown", (event) => {
    const move = moveOf(event);
    if (!move || active !== walkthrough) return;
    event.preventDefault();
    select(moves[move]());
    remember();
  });

  walkthrough.addEventListener("click", (event) => {
    const target = event.target.closest("[data-move], [data-step], summary");
    if (!target) return;
    if (target.dataset.move) select(moves[target.dataset.move]());
    else if (target.dataset.step) select(Number(target.dataset.step));
    else if (target.parentElement.open) unfolded.delete(pathOf(target.parentElement));
    else unfolded.add(pathOf(target.parentElement));
    remember();
  });

  walkthrough.addEventListener("beforematch", (event) => {
    show(frames.indexOf(event.target), false);
    remember();
  });

  window.addEventListener("hashchange", followAddress);
  active ??= walkthrough;
  select(opening, true);
  followAddress();
}

document.querySelectorAll(".walkthrough").forEach(start);
