// A file can take half a minute to make, and a plain link shows no sign of that.
const underWay = new Set();

async function save(address) {
  const response = await fetch(address).catch(() => Promise.reject(new Error("The backend does not answer.")));
  if (!response.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    throw new Error(page.querySelector("main [role=alert]")?.textContent ?? response.statusText);
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").split("filename=")[1];
  link.click();
  // Some browsers read the file only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function download(address, name) {
  const [board, line] = [document.getElementById("downloads"), document.createElement("p")];
  for (const failure of board.querySelectorAll(".error")) failure.remove();
  line.className = "note";
  line.append(`${name}: making the file. That takes a while in a large project.`, document.createElement("progress"));
  board.append(line);
  try {
    await save(address);
    line.remove();
  } catch (error) {
    line.className = "error";
    line.textContent = `${name}: ${error.message}`;
  }
}

addEventListener("click", (event) => {
  const link = event.target.closest("a.download");
  if (!link) return;
  event.preventDefault();
  // Not link.href, as fetch refuses an address with a login in it.
  const address = location.origin + link.pathname + link.search;
  if (underWay.has(address)) return;
  underWay.add(address);
  download(address, link.textContent).finally(() => underWay.delete(address));
});
