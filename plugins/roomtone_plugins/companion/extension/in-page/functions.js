// What `Page.call` can run inside a shared page. Each file of this folder is one function, which is
// sent there as text, so it can use nothing but its arguments.

/** Returns a dispatcher, which answers with an element, or with a value or refusal as JSON. */
export function dispatcher(tree, makeSecrets) {
  const { documentsIn, frameAround, inWindow, isForeignFrame, isVisible } = tree;
  const secrets = makeSecrets(tree);
  const PICKED = /^(color|date|datetime-local|month|range|time|week)$/;
  const TYPED = /^(email|number|password|search|tel|text|url)$/;

  function refuse(refusal) {
    throw { refusal };
  }

  function requireOnThisSite(element) {
    if (isForeignFrame(element)) refuse("foreign_frame");
  }

  function isField(element) {
    return element.matches("input, textarea");
  }

  function isCss(selector) {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  }

  /** A styled checkbox shows only its label. */
  function shownParts(element) {
    return [element, ...(element.labels ?? [])].filter(isVisible);
  }

  function requireVisible(element) {
    if (!isVisible(element)) refuse("element_hidden");
  }

  function requireUsable(element) {
    requireVisible(element);
    if (element.matches(":disabled")) refuse("element_disabled");
  }

  /** The text of an element, and then that of its frames. */
  function textOf(element, limit) {
    const bodies = documentsIn(element).map(({ body }) => body);
    const shown = bodies.filter((body) => body && isVisible(frameAround(body)));
    const parts = [element, ...shown];
    // biome-ignore lint/performance/useDomNodeTextContent: only what is shown may be read.
    const lines = parts.flatMap((part) => (part.innerText ?? part.textContent).split("\n"));
    const words = lines.map((line) => line.trim()).filter(Boolean);
    return words.join("\n").slice(0, limit);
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

  function reaches(point, target) {
    const hit = tree.elementAt(point);
    requireOnThisSite(hit);
    if (hit && hit === target.getRootNode().host) return true; // Slotted text counts as its host's.
    return [...tree.lineage(hit)].includes(target);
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
    ...secrets,
    isCss,
    isForeignFrame,
    isVisible,
    requireVisible,

    nextTask() {
      return new Promise((resolve) => setTimeout(resolve));
    },

    /** The first match that is visible, or else the first, or null. */
    query(selector) {
      if (!isCss(selector)) return null;
      const matches = documentsIn(document).flatMap((each) => [...each.querySelectorAll(selector)]);
      return matches.find(isVisible) ?? matches[0] ?? null;
    },

    /** It is nothing but the names of HTML's tags, as CSS is written. */
    isTags(selector) {
      const isTag = (word) =>
        /^[a-z][a-z\d]*$/.test(word) &&
        !(document.createElement(word) instanceof HTMLUnknownElement);
      return selector.split(/[\s>+~,]+/).filter(Boolean).every(isTag);
    },

    isShown(element) {
      return shownParts(element).length > 0;
    },

    serves(element, asField) {
      if (!asField) return isVisible(element);
      return element.matches("input, textarea, select") || element.isContentEditable;
    },

    title(limit) {
      return document.title.slice(0, limit);
    },

    url(limit) {
      return location.href.slice(0, limit);
    },

    text(element, limit) {
      if (secrets.isSecret(element)) refuse("password_field");
      requireOnThisSite(element);
      if (getComputedStyle(element).display !== "contents") requireVisible(element);
      if (element.matches("select")) return element.selectedOptions[0]?.label ?? "";
      if (isField(element)) return element.value.slice(0, limit);
      return textOf(element, limit);
    },

    allText(limit) {
      return document.body ? textOf(document.body, limit) : "";
    },

    /** A point where the mouse would reach the element. */
    aim(element) {
      const targets = shownParts(element);
      if (!targets.length) refuse("element_hidden");
      if (element.matches(":disabled")) refuse("element_disabled");
      for (const target of targets) {
        reveal(target);
        const points = [...target.getClientRects()].map((box) => middleOf(inWindow(box, target)));
        const point = points.find((each) => reaches(each, target));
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
        else element.ownerDocument.getSelection().selectAllChildren(element);
        return "selected";
      }
      return "set";
    },

    beginTyping(element) {
      focusEditable(element);
      element.ownerDocument.getSelection().modify("move", "forward", "documentboundary");
    },

    requireFocusOnThisSite() {
      requireOnThisSite(tree.focused());
    },

    /** Scroll what is in the middle of the window. Returns the share that lies above it. */
    scroll(left, top) {
      const scrolls = (element) =>
        element !== document.body &&
        element.scrollHeight > element.clientHeight &&
        /auto|scroll/.test(getComputedStyle(element).overflowY);
      const under = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
      const framed = under[0]?.contentDocument?.scrollingElement;
      const inFrame = framed?.scrollHeight > framed?.clientHeight;
      const pane = inFrame ? framed : (under.find(scrolls) ?? document.scrollingElement);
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
      const { left, top, width, height } = inWindow(element.getBoundingClientRect(), element);
      return { x: left + scrollX, y: top + scrollY, width, height };
    },
  };

  return async (name, values) => {
    // A reference may be to a stretch of text, which stands for the element that holds it.
    const elements = values.map((value) =>
      value?.nodeType === Node.TEXT_NODE ? value.parentElement : value,
    );
    try {
      const value = await functions[name](...elements);
      return value?.nodeType ? value : JSON.stringify({ value });
    } catch (error) {
      if (error.refusal) return JSON.stringify(error);
      throw error;
    }
  };
}
