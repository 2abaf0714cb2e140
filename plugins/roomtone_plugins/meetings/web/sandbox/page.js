// Becomes the page that the console sends. Its scripts do not run, and its links lead nowhere.

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  document.documentElement.replaceWith(
    new DOMParser().parseFromString(data, "text/html").documentElement,
  );
});
addEventListener("click", (event) => event.preventDefault());
