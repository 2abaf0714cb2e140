"""The same properties hold of the host's framing and of the firmware's."""

import json
import os
import random
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import roomtone_firmware
from roomtone_bridge.mirror import Mirror
from roomtone_bridge.protocol import HELLO, LONGEST_LINE, MOST_PIXELS, Decoder, Packet, answer_in
from tests.rigs.board.lcd import rgb565

byte = st.integers(0, 255)
# Heavy in the bytes that the framing treats specially.
awkward = st.lists(st.sampled_from(b"\n\x03\x1b[CJ\r") | byte, max_size=40).map(bytes)
packets = st.builds(Packet, byte, byte, awkward)


class HostSide(Decoder):
    encode = staticmethod(Packet.encode)


class BoardSide:
    def __init__(self, process, pipe):
        self._process, self._pipe = process, pipe

    def encode(self, packet):
        return bytes.fromhex(self._ask("encode", packet.kind, packet.number, packet.payload.hex()))

    def feed(self, data):
        os.write(self._pipe, data)
        return [Packet(*head, bytes.fromhex(payload)) for *head, payload in self._ask("receive")]

    def reads_needed(self, data):
        os.write(self._pipe, data)
        return self._ask("reads_needed")

    def _ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


@pytest.fixture(scope="module", params=["host", pytest.param("board", marks=pytest.mark.real)])
def side(request, require):
    if request.param == "host":
        yield HostSide()
        return
    require("micropython")
    reading, writing = os.pipe()
    oracle = Path(__file__).with_name("wire_oracle.py")
    with subprocess.Popen(
        ["micropython", oracle, *roomtone_firmware.__path__, str(reading)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        pass_fds=[reading],
    ) as process:
        yield BoardSide(process, writing)
    os.close(reading)
    os.close(writing)


@given(packets)
def test_both_sides_spell_a_packet_alike_and_never_with_ctrl_c(side, packet):
    line = side.encode(packet)
    assert line == packet.encode()
    assert b"\x03" not in line
    assert b"\n" not in line[1:-1]


@given(st.lists(packets, max_size=4), st.integers(1, 50))
def test_packets_arrive_whole_however_the_stream_is_cut_up(side, sent, size):
    stream = b"".join(map(Packet.encode, sent))
    chunks = (stream[at : at + size] for at in range(0, len(stream), size))
    assert [packet for chunk in chunks for packet in side.feed(chunk)] == sent


@given(packets, packets, st.integers(0, 99), st.integers(0, 5), awkward)
def test_damage_costs_at_most_the_packet_that_it_hits(side, hit, next_, at, cut, inserted):
    line = hit.encode()
    at %= len(line)
    received = side.feed(line[:at] + inserted + line[at + cut :] + next_.encode())
    assert received in ([next_], [hit, next_])


def test_a_line_past_the_limit_is_dropped_and_one_at_it_is_kept(side):
    longest, longer = (Packet(65, 65, b"x" * (LONGEST_LINE - 10 + extra)) for extra in (0, 1))
    assert side.feed(longer.encode() + b"y" * 20_000 + longest.encode()) == [longest]


@pytest.mark.real
@pytest.mark.parametrize("side", ["board"], indirect=True)
def test_a_long_packet_does_not_keep_the_board_from_its_buttons(side):
    assert side.reads_needed(Packet(65, 65, b"x" * 4000).encode()) > 10


def test_the_hello_is_only_a_comment_to_another_boards_repl():
    assert HELLO.encode() == b"\n# roomtone 1 596613a1\n"
    assert answer_in(*Decoder().feed(HELLO.encode())) is None


@given(st.sampled_from(b"WAI"), awkward | st.sampled_from([b"[]", b"1", b'{"protocol": 1}']))
def test_a_malformed_answer_is_ignored_or_read_but_never_raises(kind, payload):
    answer = answer_in(Packet(kind, 0, payload))
    assert answer is None or len(payload) >= {ord("A"): 1, ord("I"): 5}[kind]


boxes = st.tuples(st.integers(0, 319), st.integers(0, 239), st.integers(1, 320), st.integers(1, 60))


@given(st.lists(st.lists(boxes, max_size=3), min_size=1, max_size=2), st.integers(0, 9))
def test_rectangles_fit_the_boards_limits_and_rebuild_the_frame_despite_losses(frames, seed):
    chance, mirror = random.Random(seed), Mirror()
    image, screen = Image.new("RGB", (320, 240)), np.ones((240, 320), np.uint16)

    def send(loss):
        mirror.paste(image, 0, 0)
        for patch in mirror.patches():
            x, y, width, height = np.frombuffer(patch.order.payload[:8], ">u2").tolist()
            assert width * height <= MOST_PIXELS
            assert (
                len(Packet(patch.order.kind, 3, patch.order.payload).encode()) <= LONGEST_LINE + 2
            )
            if chance.random() < loss:
                mirror.lost(patch)
            else:
                pixels = np.frombuffer(zlib.decompress(patch.order.payload[8:], -12), ">u2")
                screen[y : y + height, x : x + width] = pixels.reshape(height, width)

    for changes in frames:
        for x, y, *size in changes:
            image.paste(Image.frombytes("RGB", size, chance.randbytes(3 * 320 * 60)), (x, y))
        send(loss=0.3)
    send(loss=0)
    assert np.array_equal(screen, rgb565(image))
    assert not mirror.patches()
