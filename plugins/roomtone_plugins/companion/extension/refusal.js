// Every way in which an action can fail. None of these quotes the page, which is not trusted.

const SENTENCES = {
  action_timeout: "The page did not answer in time.",
  cancelled: "It was stopped.",
  console_protected: "Roomtone never works in its own console.",
  dialog_open: "The page is showing a dialog. Answer it in the browser.",
  element_ambiguous: "Several things fit those words. Use find to tell them apart.",
  element_covered: "Something else on the page is in front of that element.",
  element_disabled: "That element is disabled.",
  element_hidden: "That element is hidden.",
  element_not_found: "Nothing on the page matches that.",
  foreign_frame: "That is in a frame from another site, where Roomtone does not work.",
  invalid_key: "There is no such key. Keys have names like Enter, ArrowDown and Control+A.",
  invalid_selector: "That is not a valid CSS selector, and nothing on the page has that name.",
  invalid_value: "That field does not take that value.",
  navigation_failed: "The page could not be loaded.",
  new_origin:
    "That site is not shared. Go to it in the tab, and share it from the Roomtone button.",
  not_editable: "That element does not take text.",
  other_extension:
    "Another extension, such as a password manager, has its menu on the page. Close that first.",
  password_field: "Password fields are never read out.",
  stale_reference: "The page has changed since that reference was made. Find the element again.",
  tab_closed: "The tab was closed.",
  tab_not_shared: "The tab is no longer shared.",
  too_large: "The picture is over the limit of 8 MB.",
  unknown_action: "The extension does not know that action. Reload it in the browser.",
  unsupported_page: "Only http and https pages can be shared.",
};

export class Refusal extends Error {
  constructor(code, message = SENTENCES[code]) {
    super(message);
    this.code = code;
  }

  /** Any failure as a refusal. */
  static from(error) {
    if (error instanceof Refusal) return error;
    if (/URL of different extension/.test(error.message)) return new Refusal("other_extension");
    return new Refusal("browser_failure", `The browser refused: ${error.message}`);
  }
}
