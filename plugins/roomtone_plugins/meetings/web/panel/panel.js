// The Team panel. Its addresses are #/team, #/team/BUILD and #/team/BUILD/MEETING.

import { api, fill, h, on, sync } from "/console/kit.js";
import { meetingWindow } from "./meeting/window.js";
import { overview } from "./team/overview.js";

export default function mount(root, panel) {
  let leave;
  panel.onOpen((path) => {
    leave?.();
    leave = null;
    const screen = h("div.screen", { tabindex: -1 });
    fill(root, screen);
    if (path === null) return;
    screen.focus({ preventScroll: true });
    const [build, meeting] = path.split("/");
    leave = (meeting ? meetingWindow : overview)(screen, panel, build, meeting);
  });

  // Whether it was joined here, by voice or on the BOX-3, the user wants to see it.
  on("meeting_started", ({ sessionId, meetingId }) => panel.open(`${sessionId}/${meetingId}`));
  sync(
    ["meeting_invite", "meeting_started", "meeting_declined", "meeting_ended", "session_changed"],
    async () => {
      panel.badge((await api.get("meetings")).length);
    },
  );
}
