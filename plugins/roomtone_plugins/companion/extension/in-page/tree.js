// A page as one tree, through its shadow roots and frames. A frame is entered only through
// `contentDocument`, so the browser itself keeps this out of other origins, which are not shared.

export function tree() {
  function isFrame(node) {
    return /^(iframe|frame|object|embed|fencedframe)$/.test(node?.localName);
  }

  function isForeignFrame(node) {
    return isFrame(node) && !node.contentDocument;
  }

  function frameAround(element) {
    return element.ownerDocument.defaultView?.frameElement;
  }

  /** `scope` and the elements, shadow roots and documents that are in it. */
  function* everyNode(scope = document) {
    for (const node of [scope, ...scope.querySelectorAll("*")]) {
      yield node;
      const inner = isFrame(node) ? node.contentDocument : node.shadowRoot;
      if (inner) yield* everyNode(inner);
    }
  }

  function documentsIn(scope) {
    return [...everyNode(scope)].filter((node) => node.nodeType === Node.DOCUMENT_NODE);
  }

  function isVisible(element) {
    const { width, height } = element.getBoundingClientRect();
    const shown = width > 0 && height > 0 && element.checkVisibility({ checkVisibilityCSS: true });
    return shown && (!frameAround(element) || isVisible(frameAround(element)));
  }

  /** Where a frame's own (0, 0) is in the top window, and how much it is scaled. */
  function placeOf(frame) {
    if (!frame) return { x: 0, y: 0, scale: 1 };
    const { x, y, width } = inWindow(frame.getBoundingClientRect(), frame);
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const scale = width / frame.offsetWidth;
    return {
      x: x + scale * (frame.clientLeft + parseFloat(paddingLeft)),
      y: y + scale * (frame.clientTop + parseFloat(paddingTop)),
      scale,
    };
  }

  /** One of an element's boxes, measured from the top window. */
  function inWindow(box, element) {
    const { x, y, scale } = placeOf(frameAround(element));
    return new DOMRect(x + scale * box.x, y + scale * box.y, scale * box.width, scale * box.height);
  }

  /** The innermost element that `pick(root, frame)` leads to. */
  function innermost(pick, root = document, frame = null) {
    const element = pick(root, frame);
    if (isFrame(element) && element.contentDocument) {
      return innermost(pick, element.contentDocument, element) ?? element;
    }
    const goesOn = element?.shadowRoot && element.shadowRoot !== root;
    return (goesOn && innermost(pick, element.shadowRoot, frame)) || element;
  }

  function elementAt(point) {
    return innermost((root, frame) => {
      const { x, y, scale } = placeOf(frame);
      return root.elementFromPoint((point.x - x) / scale, (point.y - y) / scale);
    });
  }

  function focused() {
    return innermost((root) => root.activeElement);
  }

  /** An element and those that it is drawn inside, the nearest first. */
  function* lineage(element) {
    for (let node = element; node;) {
      if (node.nodeType === Node.ELEMENT_NODE) yield node;
      node = node.assignedSlot ?? node.parentNode ?? node.host ?? node.defaultView?.frameElement;
    }
  }

  return {
    documentsIn,
    elementAt,
    everyNode,
    focused,
    frameAround,
    inWindow,
    isForeignFrame,
    isVisible,
    lineage,
  };
}
