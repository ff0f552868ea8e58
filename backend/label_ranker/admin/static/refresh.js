// Swaps in the page's latest content, without moving it or taking away what someone is doing.
const SECONDS = 4;
let isPressing = false;
addEventListener("pointerdown", () => (isPressing = true));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isPressing = false));

async function refresh() {
  // Not location.href, as fetch refuses an address with a login in it.
  const response = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(20000) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [old, latest] = [document, page].map((each) => each.querySelector("main"));
  for (const open of old.querySelectorAll("details[open]")) page.getElementById(open.id)?.setAttribute("open", "");
  const isInUse = isPressing || !getSelection().isCollapsed || old.querySelector(":focus-visible");
  if (!latest.isEqualNode(old) && !isInUse) old.replaceWith(latest);
}

async function keepRefreshing() {
  const offline = document.getElementById("offline");
  if (!document.hidden) offline.hidden = await refresh().then(() => true, () => false);
  setTimeout(keepRefreshing, 1000 * SECONDS);
}

setTimeout(keepRefreshing, 1000);
