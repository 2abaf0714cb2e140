"""Will a name be heard, and will it stay asleep for everyday words? The voice says both."""

import jellyfish

from roomtone import (
    SAMPLE_RATE,
    Audio,
    Host,
    RoomtoneError,
    Utterance,
    in_a_small_room,
    plain,
    sound_distance,
)

ADVICE = "An unusual name of two or three syllables works best."
CALLS = ("{}, what time is it?", "Hey {}, set a timer.", "{}, good morning.", "{}.", "Hey {}.")
MOST_MISSED = 1
REMARKS = ("{}, what do you want?", "{}.")
NEIGHBOURS = 4
EVERYDAY = """
    oh no so go now well yes yeah okay right sure fine good great nice cool wow hey hi hello bye
    look listen wait stop sorry please thanks maybe really actually anyway also then here there
    come dear love honey darling baby mate buddy guys boys girls kids mum mom mummy dad daddy
    granny grandma grandpa sir man friend people everyone someone nobody what why who how when
    ready quick quiet careful morning evening night today tomorrow later again enough exactly
    dinner lunch coffee tea water help home house seriously honestly perfect alright never
"""
"""What people say alone, or before a comma, as they would a name."""


async def try_name(host: Host) -> str:
    name = host.name.title()
    if plain(name) in EVERYDAY.split():
        raise RoomtoneError(f'People say "{name}" to each other, and it would wake. {ADVICE}')
    takes = [await _heard(host, call.format(name)) for call in CALLS]
    if len(missed := [text for text in takes if not _wakes(host, text)]) > MOST_MISSED:
        count = f"{len(missed)} times in {len(takes)}"
        raise RoomtoneError(f'It missed the name {count}, once as "{missed[0]}". {ADVICE}')
    for word in _nearest(plain(name)):
        for remark in REMARKS:
            if _wakes(host, await _heard(host, said := remark.format(word.title()))):
                raise RoomtoneError(f'It woke for "{said}", so it would wake by itself. {ADVICE}')
    return f"It answers to {name}, and did not wake for the everyday words most like it."


def _nearest(name: str) -> list[str]:
    def distance(word: str) -> int:
        return sound_distance(word, name) + jellyfish.levenshtein_distance(word, name)

    return sorted(EVERYDAY.split(), key=distance)[:NEIGHBOURS]


async def _heard(host: Host, words: str) -> str:
    said = Audio.joined([piece async for piece in (await host.voice()).synthesise(words)])
    sound = Audio(in_a_small_room(said.resampled(SAMPLE_RATE).samples))
    return (await (await host.recogniser()).transcribe(sound, host.name)).text


def _wakes(host: Host, text: str) -> bool:
    verdict = host.judge(Utterance(text=text))
    return isinstance(verdict, Utterance) and verdict.named
