// Reports what the page shows, in the shape of view.py. It decides nothing and changes nothing.
(() => {
  const ROWS = 12;
  const LONGEST_ROW = 100000;
  const LONGEST_TEXT = 20000;
  const LONGEST_NAME = 100;
  const ICONS = "i, svg, script, style";
  const UNSPOKEN = `${ICONS}, [aria-hidden="true"]`;

  const roomtone = window[Symbol.for("roomtone")];
  const { selectors } = roomtone;
  const notWords = `i, svg, ${selectors.controls}`;
  const participantsOwn = `${selectors.captions}, ${selectors.tiles}`;

  const ids = new WeakMap();
  let lastId = 0;
  const idOf = (element) => {
    if (!ids.has(element)) ids.set(element, ++lastId);
    return ids.get(element);
  };

  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
  const visible = (selector) => [...document.querySelectorAll(selector)].filter(isVisible);
  const tidy = (text) => text.replace(/\s+/g, " ").trim().toWellFormed();

  /** The text nodes under an element, but for the subtrees that `skip` matches. */
  function textsIn(root, skip = UNSPOKEN) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ALL, (node) => {
      if (node.nodeType === Node.TEXT_NODE) return NodeFilter.FILTER_ACCEPT;
      return node.matches?.(skip) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    });
    const nodes = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) nodes.push(walker.currentNode);
    return nodes;
  }
  const joined = (nodes) => tidy(nodes.map((node) => node.data).join(" "));

  // Class names rotate, so a row is known by its shape: a header with the name, then the words.
  // The words are read with textContent, which a window that is out of sight keeps up to date.
  function rowsIn(element) {
    const parts = [...element.children].filter((part) => textsIn(part, notWords).length);
    const isRow = (part) => part.querySelector("img") && part.children.length > 1;
    if (parts.length === 1) return rowsIn(parts[0]);
    if (parts.length < 2) return [];
    const [header, ...words] = parts;
    if (words.some(isRow)) return parts.flatMap(rowsIn);
    const speaker = joined(textsIn(header, notWords)).slice(0, LONGEST_NAME);
    const text = words.map((part) => part.textContent).join(" ");
    return [{ id: idOf(element), speaker: tidy(speaker), text: tidy(text.slice(-LONGEST_ROW)) }];
  }

  function rows() {
    const region = document.querySelector(selectors.captions);
    return region && [...region.children].slice(-ROWS).flatMap(rowsIn).slice(-ROWS);
  }

  function tiles() {
    const names = new Map();
    for (const tile of document.querySelectorAll(selectors.tiles)) {
      const label = tile.querySelector(selectors.tile_name);
      const name = label?.textContent ?? textsIn(tile, notWords)[0]?.data ?? "";
      // A participant is shown again in the list of people, under the same id.
      const key = tile.dataset.participantId || `element ${idOf(tile)}`;
      names.set(key, names.get(key) || tidy(name.slice(0, LONGEST_NAME)));
    }
    return [...names].map(([id, name]) => ({ id, name }));
  }

  const describe = (element) => ({
    id: idOf(element),
    label: tidy(element.getAttribute("aria-label") ?? ""),
    // Google's buttons hide their words from screen readers when they have a label.
    text: joined(textsIn(element)) || joined(textsIn(element, ICONS)),
  });
  const isMeets = (element) => !element.closest(participantsOwn);
  const isEnabled = (element) => !element.matches(':disabled, [aria-disabled="true"]');
  const controls = () => visible(selectors.controls).filter(isEnabled);

  function text() {
    const nodes = document.body ? textsIn(document.body, `script, style, ${participantsOwn}`) : [];
    const shown = nodes.filter((node) => isVisible(node.parentElement));
    return tidy(joined(shown).slice(0, LONGEST_TEXT));
  }

  function account() {
    const label = document.querySelector(selectors.account)?.getAttribute("aria-label") ?? "";
    return tidy(label.match(/:([^(<]*)/)?.[1] ?? "");
  }

  Object.assign(roomtone, {
    look: () => ({
      controls: controls().map(describe),
      text: text(),
      headings: visible(selectors.headings).filter(isMeets).map((h) => joined(textsIn(h))),
      tiles: tiles(),
      rows: rows(),
      name: visible(selectors.name_field)[0]?.value ?? null,
      account: account(),
      captcha: visible(selectors.captcha).length > 0,
    }),

    /** The control, unless its label has changed since it was seen. */
    find: (id, label, text) =>
      controls().find((element) => {
        const now = describe(element);
        return now.id === id && now.label === label && now.text === text;
      }),

    badSelectors: () =>
      Object.keys(selectors).filter((key) => {
        try {
          document.createDocumentFragment().querySelector(selectors[key]);
          return false;
        } catch {
          return true;
        }
      }),
  });
})();
