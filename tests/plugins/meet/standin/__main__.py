import sys

from tests.plugins.meet.standin import stand_in

with stand_in() as meeting:
    print(f'roomtone meet join {meeting.url} --owner "Ada Lovelace"', flush=True)
    for line in sys.stdin:
        speaker, _, words = line.partition(":")
        if words.strip():
            meeting.speak(speaker, words.strip())
