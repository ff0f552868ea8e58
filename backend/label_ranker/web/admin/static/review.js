// The review list's keys. They press the buttons of the marked item.
const items = [...document.querySelectorAll(".item")];
const STEPS = { j: 1, k: -1 };
let marked = null;
let isSending = false;

function mark(item) {
  marked?.classList.remove("marked");
  marked = item;
  marked.classList.add("marked");
}

function moveTo(place) {
  const item = items[Math.max(0, Math.min(place, items.length - 1))];
  if (!item) return;
  mark(item);
  item.focus();
}

for (const item of items) item.addEventListener("focusin", () => mark(item));

// Until the next list shows, a second press would overwrite the first decision.
addEventListener("submit", (event) => {
  if (isSending) event.preventDefault();
  isSending = true;
});
addEventListener("pageshow", () => (isSending = false));

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in STEPS) return moveTo(items.indexOf(marked) + STEPS[event.key]);
  // A key that is held down would settle tasks that nobody has seen.
  if (event.repeat) return;
  const buttons = document.querySelectorAll(".news [data-key], .marked [data-key]");
  [...buttons].find((button) => button.dataset.key === event.key)?.click();
});

moveTo(Number(document.getElementById("review").dataset.at));
