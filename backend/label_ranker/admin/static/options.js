// The button confirms the options that were previewed, so it goes once they are edited.
document.getElementById("options").addEventListener("input", () => {
  document.getElementById("confirm")?.remove();
  document.getElementById("unchecked")?.removeAttribute("hidden");
});
