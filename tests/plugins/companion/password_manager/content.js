// Shows its menu, a frame of its own, while a field that is marked `data-managed` has the focus.

const menu = Object.assign(document.createElement("iframe"), { id: "manager" });
menu.src = chrome.runtime.getURL("menu.html");
menu.onload = () => menu.classList.add("loaded");

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-managed]")) document.body.append(menu);
});
document.addEventListener("focusout", () => menu.remove());
