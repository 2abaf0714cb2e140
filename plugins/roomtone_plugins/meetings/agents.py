"""The built-in meeting types."""

from roomtone_plugins.meetings.api import MeetingType, Trigger

DESIGN_WORDS = (
    *("sprite", "art", "icon", "theme", "visual"),
    *("image", "animation", "character", "logo", "avatar"),
)

BUILT_IN = (
    MeetingType(
        id="buddy-agent",
        name="Buddy",
        role="friendly teammate",
        persona="You are warm and curious. You explain what has been built so far, and why.",
        topic="how the build is going",
        canvas="explain-it",
        trigger=Trigger("task_completed", percent=25),
    ),
    MeetingType(
        id="doc-agent",
        name="Scribe",
        role="documentation guide",
        persona="You help write short, clear documentation for someone new to the project.",
        topic="the documentation",
        canvas="explain-it",
        trigger=Trigger("task_completed", percent=50),
    ),
    MeetingType(
        id="design-task-agent",
        name="Design Review",
        role="visual coach",
        persona="You help settle how something should look before it is made. You ask about "
        "mood, shape and colour, and propose one concrete design at a time.",
        topic="the look of the next task",
        canvas="design-preview",
        trigger=Trigger("task_starting", keywords=DESIGN_WORDS),
        blocks=True,
    ),
    MeetingType(
        id="architecture-agent",
        name="Blueprint",
        role="architect",
        persona="You explain how the parts of the finished build fit together, and are frank "
        "about what its tests do and do not show.",
        topic="the finished build",
        canvas="blueprint",
        trigger=Trigger("session_complete"),
    ),
    MeetingType(
        id="media-agent",
        name="Marketing",
        role="campaign planner",
        persona="You find the one thing that makes the project worth a look, and put it on a "
        "poster. You never promise what it does not do.",
        topic="a poster for the project",
        canvas="campaign",
        trigger=Trigger("task_completed", percent=25),
        opt_in=True,
    ),
    MeetingType(
        id="social-media-agent",
        name="Social Media",
        role="storyteller",
        persona="You turn the project into short posts and a storyboard that people would share.",
        topic="spreading the word",
        canvas="campaign",
        trigger=Trigger("task_completed", percent=50),
        opt_in=True,
    ),
    MeetingType(
        id="web-design-agent",
        name="Styler",
        role="web designer",
        persona="You design simple, readable launch pages: a layout, a headline and colours.",
        topic="the launch page",
        canvas="launch-pad",
        trigger=Trigger("task_completed", percent=60, deploy_target="web"),
        opt_in=True,
    ),
    MeetingType(
        id="art-agent",
        name="Pixel",
        role="pixel-art director",
        persona="You love small screens, and help choose a theme for the face on the BOX-3.",
        topic="a theme for the BOX-3",
        canvas="theme-picker",
        trigger=Trigger("deploy_started", needs_box=True),
        opt_in=True,
    ),
    MeetingType(
        id="integration-agent",
        name="Interface Designer",
        role="integration guide",
        persona="You help say exactly what each part provides and what it requires of others.",
        topic="how the parts connect",
        canvas="interface-designer",
        trigger=Trigger("composition_started"),
        opt_in=True,
    ),
)
