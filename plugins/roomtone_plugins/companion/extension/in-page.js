// The code that runs inside a shared page. It is sent there as text, so it can import nothing.

/** Returns a dispatcher, which answers with an element, or with a value or refusal as JSON. */
export function inPage() {
  const SECRET_PURPOSE = /password|one-time-code|cc-number|cc-csc/i;
  const SECRET_NAME = /passw|passcode|passphrase|pwd/i;
  const PICKED = /^(color|date|datetime-local|month|range|time|week)$/;
  const TYPED = /^(email|number|password|search|tel|text|url)$/;
  const FRAMES = "iframe, frame, object, embed, fencedframe";

  const oncePasswords = new WeakSet();
  const watch = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") oncePasswords.add(target);
    }
  });
  const unmaskings = [];

  function refuse(refusal) {
    throw { refusal };
  }

  function* everyElement(root = document) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* everyElement(element.shadowRoot);
    }
  }

  function isField(element) {
    return element.matches("input, textarea");
  }

  function isSecret(element) {
    return (
      isField(element) &&
      (element.type === "password" ||
        oncePasswords.has(element) ||
        SECRET_PURPOSE.test(element.getAttribute("autocomplete")) ||
        SECRET_NAME.test(`${element.name} ${element.id}`) ||
        getComputedStyle(element).webkitTextSecurity !== "none")
    );
  }

  function isVisible(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ checkVisibilityCSS: true });
  }

  function requireVisible(element) {
    if (!isVisible(element)) refuse("element_hidden");
  }

  function requireUsable(element) {
    requireVisible(element);
    if (element.matches(":disabled")) refuse("element_disabled");
  }

  function tidy(text, limit) {
    const lines = text.split("\n").map((line) => line.trim());
    return lines.filter(Boolean).join("\n").slice(0, limit);
  }

  function reveal(element) {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }

  /** Of the part of a box that is in the window. */
  function middleOf({ left, top, right, bottom }) {
    return {
      x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
      y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
    };
  }

  /** The innermost element that `pick` leads to through shadow roots, unless that is a frame. */
  function innermost(pick, root = document) {
    const element = pick(root);
    // A frame may hold another site, which the user has not allowed.
    if (element?.matches(FRAMES)) refuse("frame_unsupported");
    const goesOn = element?.shadowRoot && element.shadowRoot !== root;
    return (goesOn && innermost(pick, element.shadowRoot)) || element;
  }

  function reaches({ x, y }, target) {
    const hit = innermost((root) => root.elementFromPoint(x, y));
    if (hit && hit === target.getRootNode().host) return true; // Slotted text counts as its host's.
    let node = hit;
    while (node && node !== target) node = node.assignedSlot ?? node.parentNode ?? node.host;
    return Boolean(node);
  }

  function choose(element, value) {
    const before = element.value;
    element.value = value;
    if (value && !element.value) {
      element.value = before;
      refuse("invalid_value");
    }
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function chooseOption(select, words) {
    const fits = (text) => text.trim().toLowerCase() === words.trim().toLowerCase();
    const options = [...select.options].filter((option) => !option.disabled);
    const option = options.find((o) => fits(o.label)) ?? options.find((o) => fits(o.value));
    choose(select, (option ?? refuse("invalid_value")).value);
  }

  function focusEditable(element) {
    requireUsable(element);
    const takesText = element.matches("input") ? TYPED.test(element.type) : isField(element);
    if (!(takesText || element.isContentEditable) || element.readOnly) refuse("not_editable");
    element.focus();
    if (!element.getRootNode().activeElement?.contains(element)) refuse("element_covered");
  }

  const functions = {
    isSecret,
    isVisible,
    requireVisible,

    /** "Show password" turns the field into a plain one. */
    watchPasswords() {
      const options = { subtree: true, attributeFilter: ["type"], attributeOldValue: true };
      watch.observe(document, options);
    },

    nextTask() {
      return new Promise((resolve) => setTimeout(resolve));
    },

    /** The first match that is visible, or else the first. */
    query(selector) {
      let matches;
      try {
        matches = [...document.querySelectorAll(selector)];
      } catch {
        refuse("invalid_selector");
      }
      return matches.find(isVisible) ?? matches[0] ?? refuse("element_not_found");
    },

    title(limit) {
      return document.title.slice(0, limit);
    },

    url(limit) {
      return location.href.slice(0, limit);
    },

    text(element, limit) {
      if (isSecret(element)) refuse("password_field");
      if (getComputedStyle(element).display !== "contents") requireVisible(element);
      if (element.matches("select")) return element.selectedOptions[0]?.label ?? "";
      if (isField(element)) return element.value.slice(0, limit);
      return tidy(element.innerText ?? element.textContent, limit);
    },

    allText(limit) {
      return tidy(document.body?.innerText ?? "", limit);
    },

    /** A point where the mouse would reach the element. A styled checkbox has only its label. */
    aim(element) {
      const targets = [element, ...(element.labels ?? [])].filter(isVisible);
      if (!targets.length) refuse("element_hidden");
      if (element.matches(":disabled")) refuse("element_disabled");
      for (const target of targets) {
        reveal(target);
        const point = [...target.getClientRects()].map(middleOf).find((p) => reaches(p, target));
        if (point) return point;
      }
      return refuse("element_covered");
    },

    /** Set a field that is picked from, or select the text of one that is typed in. */
    beginFill(element, value) {
      requireUsable(element);
      if (element.matches("select")) chooseOption(element, value);
      else if (element.matches("input") && PICKED.test(element.type)) choose(element, value);
      else {
        if (element.type === "number" && Number.isNaN(Number(value))) refuse("invalid_value");
        focusEditable(element);
        if (isField(element)) element.select();
        else getSelection().selectAllChildren(element);
        return "selected";
      }
      return "set";
    },

    beginTyping(element) {
      focusEditable(element);
      getSelection().modify("move", "forward", "documentboundary");
    },

    requireFocusOutsideFrames() {
      innermost((root) => root.activeElement);
    },

    /** Scroll what is in the middle of the window. Returns the share that lies above it. */
    scroll(left, top) {
      const scrolls = (element) =>
        element !== document.body &&
        element.scrollHeight > element.clientHeight &&
        /auto|scroll/.test(getComputedStyle(element).overflowY);
      const under = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
      const pane = under.find(scrolls) ?? document.scrollingElement;
      pane.scrollBy({
        left,
        top: top ?? (left ? 0 : 0.9 * pane.clientHeight),
        behavior: "instant",
      });
      const range = pane.scrollHeight - pane.clientHeight;
      return range > 0 ? pane.scrollTop / range : 1;
    },

    /** Where the element is in the document. */
    box(element) {
      requireVisible(element);
      reveal(element);
      const { left, top, width, height } = element.getBoundingClientRect();
      return { x: left + scrollX, y: top + scrollY, width, height };
    },

    maskSecrets() {
      for (const { style } of [...everyElement()].filter(isSecret)) {
        const before = style.webkitTextSecurity;
        style.setProperty("-webkit-text-security", "disc", "important");
        unmaskings.unshift(() => (style.webkitTextSecurity = before));
      }
    },

    unmaskSecrets() {
      for (const unmask of unmaskings.splice(0)) unmask();
    },
  };

  return async (name, values) => {
    // A reference may be to a stretch of text, which stands for the element that holds it.
    const elements = values.map((value) => (value instanceof Text ? value.parentElement : value));
    try {
      const value = await functions[name](...elements);
      return value instanceof Element ? value : JSON.stringify({ value });
    } catch (error) {
      if (error.refusal) return JSON.stringify(error);
      throw error;
    }
  };
}
