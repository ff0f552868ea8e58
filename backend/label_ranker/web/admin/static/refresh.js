// Keeps the page up to date, without moving it or taking away what someone is doing.
const SECONDS = 4;

// Replaces only what differs, so the rest keeps its focus, its selection and its loaded images.
function update(old, latest) {
  if (old.isEqualNode(latest)) return;
  const [olds, latests] = [old, latest].map((node) => [...node.childNodes]);
  const isSameShell = old.cloneNode().isEqualNode(latest.cloneNode()) && olds.length === latests.length;
  if (isSameShell) olds.forEach((child, place) => update(child, latests[place]));
  else old.replaceWith(latest);
}

// What a control does. Its place would not do: another project's button may have moved there.
function purposeOf(control) {
  return control.href ?? control.form?.action ?? control.closest("details")?.id;
}

function restoreFocus(lost, purpose, sectionId) {
  const section = document.getElementById(sectionId) ?? document.querySelector("main");
  const twin = [...section.querySelectorAll(lost.tagName)].find((each) => purposeOf(each) === purpose);
  (twin ?? section).focus({ preventScroll: true });
}

async function refresh() {
  // Not location.href, as fetch refuses an address with a login in it.
  const response = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(20000) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [old, latest] = [document, page].map((each) => each.querySelector("main"));
  if (old.querySelector("a:active, button:active")) return; // It would miss its click.
  for (const open of old.querySelectorAll("details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
  const focused = document.activeElement;
  const [purpose, sectionId] = [purposeOf(focused), focused.closest("section[tabindex]")?.id];
  update(old, latest);
  if (!focused.isConnected) restoreFocus(focused, purpose, sectionId);
}

async function keepRefreshing() {
  const offline = document.getElementById("offline");
  if (!document.hidden) offline.hidden = await refresh().then(() => true, () => false);
  setTimeout(keepRefreshing, 1000 * SECONDS);
}

setTimeout(keepRefreshing, 1000);
