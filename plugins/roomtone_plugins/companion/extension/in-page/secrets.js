// The fields that are never read out or pictured.

export function secrets({ everyNode, isForeignFrame }) {
  const SECRET_PURPOSE = /password|one-time-code|cc-number|cc-csc/i;
  const SECRET_NAME = /passw|passcode|passphrase|pwd/i;

  // A listener marks a field, since some Chromes give each debugger session its own variables.
  const MARK = "roomtone-password";
  const own = (event) => event.preventDefault();
  const oncePasswords = {
    add: (field) => field.addEventListener(MARK, own),
    has: (field) => !field.dispatchEvent(new Event(MARK, { cancelable: true })),
  };
  const watch = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") oncePasswords.add(target);
    }
  });
  const unmaskings = [];

  /** This event, unlike a mutation, also comes out of a shadow root that was made later. */
  function noteInput(event) {
    const [field] = event.composedPath();
    if (field.type === "password") oncePasswords.add(field);
  }

  /** "Show password" turns the field into a plain one. */
  function watchPasswords() {
    for (const root of everyNode()) {
      if (root.nodeType === Node.ELEMENT_NODE) continue;
      watch.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
      root.addEventListener("input", noteInput, true);
    }
  }

  function isSecret(node) {
    return (
      /^(input|textarea)$/.test(node.localName) &&
      (node.type === "password" ||
        oncePasswords.has(node) ||
        SECRET_PURPOSE.test(node.getAttribute("autocomplete")) ||
        SECRET_NAME.test(`${node.name} ${node.id}`) ||
        getComputedStyle(node).webkitTextSecurity !== "none")
    );
  }

  /** The values that the browser does not hide by itself. */
  function unhiddenSecrets() {
    const fields = [...everyNode()].filter((node) => isSecret(node) && node.type !== "password");
    return fields.map(({ value }) => value.replace(/\s+/g, " ").trim()).filter(Boolean);
  }

  function mask({ style }, property, value) {
    const before = [style.getPropertyValue(property), style.getPropertyPriority(property)];
    style.setProperty(property, value, "important");
    unmaskings.unshift(() => style.setProperty(property, ...before));
  }

  /** A foreign frame is blanked, since its secrets cannot be found. A card form is usually one. */
  function maskSecrets() {
    for (const node of everyNode()) {
      if (isSecret(node)) mask(node, "-webkit-text-security", "disc");
      if (isForeignFrame(node)) mask(node, "clip-path", "inset(50%)");
    }
  }

  function unmaskSecrets() {
    for (const unmask of unmaskings.splice(0)) unmask();
  }

  return { isSecret, maskSecrets, unhiddenSecrets, unmaskSecrets, watchPasswords };
}
