"""What lies between Roomtone and a device: a network that can fail, and encryption.

ESPHome takes its Noise library from a registry of its own, so the program here is built without.
This speaks the device's side of that protocol in front of it.
"""

from contextlib import asynccontextmanager, suppress

import trio
from cryptography.exceptions import InvalidTag
from noise.connection import NoiseConnection


class Network:
    def __init__(self, device, key):
        self.address = ""
        self.is_down = False
        self._device = device
        self._key = key
        self._connection = trio.CancelScope()

    def fail(self):
        self.is_down = True
        self._connection.cancel()

    async def carry(self, client):
        if self.is_down:
            return
        with suppress(EOFError, trio.BrokenResourceError), trio.CancelScope() as self._connection:
            noise = self._key and await _shake_hands(client, self._key)
            async with (
                await trio.open_tcp_stream("127.0.0.1", self._device.port) as device,
                trio.open_nursery() as nursery,
            ):
                for pump, ends in ((_decrypt, (client, device)), (_encrypt, (device, client))):
                    nursery.start_soon(_run, nursery, pump if noise else _copy, *ends, noise)


@asynccontextmanager
async def network(device, key=None):
    async with trio.open_nursery() as nursery:
        between = Network(device, key)
        listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
        nursery.start_soon(trio.serve_listeners, between.carry, listeners)
        between.address = f"127.0.0.1:{listeners[0].socket.getsockname()[1]}"
        yield between
        nursery.cancel_scope.cancel()


async def _run(nursery, pump, *arguments):
    with suppress(EOFError, trio.BrokenResourceError):
        await pump(*arguments)
    nursery.cancel_scope.cancel()


async def _copy(source, sink, _):
    async for piece in source:
        await sink.send_all(piece)


async def _shake_hands(client, key):
    if (await _read(client, 3))[0] != 1:
        await _send_frame(client, b"\x01Bad indicator byte")
        raise EOFError
    await _send_frame(client, b"\x01bench\x00")
    noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
    noise.set_as_responder()
    noise.set_psks(key)
    noise.set_prologue(b"NoiseAPIInit\x00\x00")
    noise.start_handshake()
    try:
        noise.read_message((await _read_frame(client))[1:])
    except InvalidTag:
        await _send_frame(client, b"\x01Handshake MAC failure")
        raise EOFError from None
    await _send_frame(client, b"\x00" + noise.write_message())
    return noise


async def _decrypt(client, device, noise):
    while True:
        plain = noise.decrypt(await _read_frame(client))
        kind, body = int.from_bytes(plain[:2]), plain[4:]
        await device.send_all(b"\x00" + _varint(len(body)) + _varint(kind) + body)


async def _encrypt(device, client, noise):
    while True:
        _, length, kind = [await _read_varint(device) for _ in range(3)]
        plain = kind.to_bytes(2) + length.to_bytes(2) + await _read(device, length)
        await _send_frame(client, noise.encrypt(plain))


async def _read(stream, length):
    data = b""
    while len(data) < length:
        if not (piece := await stream.receive_some(length - len(data))):
            raise EOFError
        data += piece
    return data


async def _read_frame(stream):
    return await _read(stream, int.from_bytes((await _read(stream, 3))[1:]))


async def _send_frame(stream, body):
    await stream.send_all(b"\x01" + len(body).to_bytes(2) + body)


async def _read_varint(stream):
    (byte,) = await _read(stream, 1)
    return byte if byte < 128 else byte - 128 + 128 * await _read_varint(stream)


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)
