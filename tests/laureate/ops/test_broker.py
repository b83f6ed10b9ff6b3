from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu import Connection

from laureate.ops.broker import Transport


@pytest.fixture
def connect(tmp_path):
    return lambda: Connection(
        "localhost", transport=Transport, transport_options={"folder": tmp_path}
    )


def send(connect, bodies):
    with connect() as connection:
        for body in bodies:
            connection.Producer().publish(body, routing_key="work")


def receive(connect):
    with connect() as connection:
        messages = iter(lambda: connection.default_channel.basic_get("work", no_ack=True), None)
        return [message.payload for message in messages]


def test_messages_come_in_order_and_an_emptied_one_is_dropped(connect, tmp_path):
    send(connect, [[1], [2], [3]])
    min((tmp_path / "work").iterdir()).write_bytes(b"")
    assert receive(connect) == [[2], [3]]
    assert not any((tmp_path / "work").iterdir())


def test_readers_that_race_a_writer_get_each_message_whole_and_once(connect):
    bodies = [[number, "x" * 100_000] for number in range(100)]

    def keep_receiving():
        received = []
        while not writer.done():
            received += receive(connect)
        return received + receive(connect)

    with ThreadPoolExecutor(3) as pool:
        writer = pool.submit(send, connect, bodies)
        one, other = pool.submit(keep_receiving), pool.submit(keep_receiving)
    assert sorted(one.result() + other.result()) == bodies
