from pydantic import Field

from roomtone import Settings


class MeetingsSettings(Settings):
    invite_seconds: float = Field(default=300, gt=0, le=86_400)
    """How long an invite stays open, and so how long an unanswered review holds up its task."""
    answer_seconds: float = Field(default=45, gt=0, le=3600)
    """How long an agent's chat and its canvas may each take. The embedded model gets 4 times it."""
