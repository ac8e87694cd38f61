"use strict";
const form = document.getElementById("filters");
const expand = document.getElementById("expand");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const cards = [...document.querySelectorAll(".card")];
const texts = new Map();

function textOf(card) {
  if (!texts.has(card)) {
    // Users' text is what carries a direction. The page's own labels would match every card.
    const parts = [...card.querySelectorAll("[dir], bdi, .problem")];
    texts.set(card, folded(parts.map((part) => part.textContent).join("\n")));
  }
  return texts.get(card);
}

function label() {
  const closed = cards.some((card) => !card.hidden && !card.open);
  expand.textContent = closed ? "Expand all" : "Collapse all";
}

function filter() {
  const { words, flag, summarizer, tag } = Object.fromEntries(new FormData(form));
  const wanted = folded(words).split(/\s+/).filter(Boolean);
  for (const card of cards) {
    card.hidden = !(
      (!flag || card.dataset.flags.split(" ").includes(flag)) &&
      (!summarizer || card.dataset.summarizer === summarizer) &&
      (!tag || [...card.querySelectorAll(".tag")].some((each) => each.textContent === tag)) &&
      wanted.every((word) => textOf(card).includes(word))
    );
  }
  const shown = cards.filter((card) => !card.hidden).length;
  form.querySelector("output").value = `${shown} of ${cards.length} shown`;
  label();
}

expand.addEventListener("click", () => {
  const shown = cards.filter((card) => !card.hidden);
  const open = shown.some((card) => !card.open);
  for (const card of shown) card.open = open;
  label();
});
for (const card of cards) card.firstElementChild.addEventListener("click", () => setTimeout(label));
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
