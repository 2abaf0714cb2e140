"""Every number in turn-taking."""

from dataclasses import dataclass

FRAME_MS = 32


@dataclass(frozen=True)
class Thresholds:
    """Times are in milliseconds."""

    onset: int = 64
    pre_roll: int = 400
    longest_utterance: int = 30_000

    longest_call: int = 800
    """The name takes no longer than this, and "Jarvis is slow" does."""
    pause_after_call: int = 128
    # How much silence comes before recognition, and before each kind of speech is over.
    recognise_after: int = 32
    close_complete: int = 160
    second_opinion_after: int = 192
    close_brief: int = 288
    close_ordinary: int = 416
    close_name: int = 608
    close_overheard: int = 896  # The name may still come, at the end.
    close_unfinished: int = 1200
    goes_on_within: int = 1600

    # When a request needs no name.
    request_window: int = 8000
    follow_up_window: int = 5000
    answer_window: int = 20_000
    longest_follow_up: int = 8000
    turns_without_name: int = 3

    # Other talk in the room, and a voice that stands out from it.
    crowd_talk: int = 3000
    crowd_memory: int = 10_000
    recognise_after_in_crowd: int = 320
    first_check: int = 4000
    check_every: int = 1280
    recheck_after: int = 448
    recheck_lead: int = 480
    excerpt: int = 4200
    longest_whole: int = 10_000
    longest_request_in_crowd: int = 8000

    talk_before_a_voice: int = 640
    talks_over_db: int = 6
    rise: int = 160
    stands_out_db: int = 4
    stays_out_db: int = 1
    foreground_pre_roll: int = 256
    soft_syllable: int = 256

    # The speaker's own echo.
    echo_in_flight: int = 250
    echo_lingers: int = 600
    echo_suspected: int = 2000
    canceller_proven: int = 800
    # Speech over a reply.
    false_pauses: int = 4
    shortest_over_reply: int = 448
    unclear_words: int = 2
    repeated_after: int = 800
