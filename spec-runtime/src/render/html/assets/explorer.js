// The explorer's keys and rows. Each does what one of the page's buttons would.

const walkthrough = document.querySelector(".walkthrough");

if (walkthrough) {
  highlight(walkthrough, walkthrough.dataset.row, true);

  document.addEventListener("keydown", (event) => {
    // Up and down scroll the lists of steps.
    const move = /^Arrow(Up|Down)$/.test(event.key) ? undefined : moveOf(event);
    const button = walkthrough.querySelector(`[data-move="${move}"]`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });

  walkthrough.addEventListener("click", (event) => {
    const row = event.target.closest("[data-step]");
    // A click that ends a selection of text isn't meant to leave the page.
    if (!row || !getSelection().isCollapsed) return;
    const fields = new URLSearchParams(new FormData(document.querySelector("#path")));
    fields.set("at", row.querySelector(".number").textContent);
    location.assign(`/?${fields}`);
  });
}
