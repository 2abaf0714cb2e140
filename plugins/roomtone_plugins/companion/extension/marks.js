// How a shared tab looks: it sits alone in a named group, and the toolbar button has a badge.

const TITLE = "Shared with Roomtone"; // No name that a user would give to a group of their own.
const LOOKS = {
  shared: { color: "green", badge: "ON", badgeColor: "#0f766e" },
  paused: { color: "yellow", badge: "?", badgeColor: "#b45309" },
};

/** Returns the id of the tab's new group. */
export async function mark(tab) {
  const createProperties = { windowId: tab.windowId };
  const group = await chrome.tabs.group({ tabIds: tab.id, createProperties });
  await chrome.tabGroups.update(group, { title: TITLE });
  return group;
}

/** Chrome clears a badge with each new page, so this follows every navigation. */
export async function paint({ id, group, paused }) {
  const look = LOOKS[paused ? "paused" : "shared"];
  await Promise.allSettled([
    chrome.tabGroups.update(group, { color: look.color }),
    chrome.action.setBadgeBackgroundColor({ tabId: id, color: look.badgeColor }),
    chrome.action.setBadgeText({ tabId: id, text: look.badge }),
  ]);
}

export async function unmark({ id, group }) {
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId: id, text: "" }),
    chrome.tabs.get(id).then((tab) => tab.groupId === group && chrome.tabs.ungroup(id)),
  ]);
}

/** Chrome restores groups with a session, and opens a tab's links inside its group. */
export async function unmarkAllBut(isShared) {
  for (const group of await chrome.tabGroups.query({ title: TITLE })) {
    const tabs = await chrome.tabs.query({ groupId: group.id });
    await Promise.allSettled(
      tabs.filter(({ id }) => !isShared(id)).map(({ id }) => chrome.tabs.ungroup(id)),
    );
  }
}
