"use strict";
// The token is in a cookie by now, and should not stay in the address or the browser's history.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

const strip = document.getElementById("strip");
if (strip) {
  fetch(strip.dataset.source)
    .then((reply) => (reply.ok ? reply.text() : Promise.reject()))
    .then((html) => (strip.innerHTML = html))
    .catch(() => (strip.firstElementChild.textContent = "The verdict could not be worked out. Load the page again."));
}

for (const pane of document.querySelectorAll(".panes .side")) {
  const mark = pane.querySelector("mark.focus, mark.new, mark.lost");
  if (mark) pane.scrollTop = mark.offsetTop - pane.clientHeight / 3;
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape" || (key === "Enter" && target.name === "note")) target.blur();
    return;
  }
  // A key that is held down must not label what nobody has read.
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  control.matches("input") ? control.focus() : control.click();
});
addEventListener("submit", ({ submitter }) => {
  if (submitter?.dataset.busy) submitter.textContent = submitter.dataset.busy;
});
document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
