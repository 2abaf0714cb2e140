"""Runs under MicroPython, and answers for the firmware's framing, one JSON line at a time."""

import json
import select
import sys

sys.path.insert(0, sys.argv[1])
wire = __import__("wire")
stream = open(int(sys.argv[2]), "rb")  # noqa: SIM115, PTH123
receiver, waiting = wire.Receiver(stream), select.poll()
waiting.register(stream, select.POLLIN)


def encode(kind, number, payload):
    return wire.encode(kind, number, bytes.fromhex(payload)).hex()


def receive():
    packets = []
    while waiting.poll(0):
        try:
            if packet := receiver.receive(0):
                packets.append([packet[0], packet[1], packet[2].hex()])
        except wire.ReplWanted:
            pass
    return packets


def reads_needed():
    count = 0
    while waiting.poll(0):
        receiver.receive(0)
        count += 1
    return count


while line := sys.stdin.readline():
    name, *arguments = json.loads(line)
    print(json.dumps(globals()[name](*arguments)))
