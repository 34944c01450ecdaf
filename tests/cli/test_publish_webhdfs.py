"""publish against a WebHDFS that misbehaves. tests/real has the one that does not."""

import random
import socket
import threading

import pytest

from support import faulty_hdfs, jars
from support.command import snapshot

TOKEN = "HAAEcm9vdARyb290AIoBk-_Token"


@pytest.fixture
def hdfs():
    with faulty_hdfs.running() as server:
        yield server


@pytest.fixture
def publish(jarferry, pack, hdfs, tmp_path):
    """Packs for `hdfs`, and gives a function that publishes with more [publish] settings."""
    jarferry.environment["no_proxy"] = "*"
    library = jars.jar(tmp_path / "big-1.jar", {"data": random.Random(1).randbytes(3_000_000)})
    store = ["--set=publish.url=hdfs:///apps", f"--set=publish.webhdfs={hdfs.address}"]
    pack(library, options=store)

    def run(*settings, **options):
        overrides = [f"--set=publish.{each}" for each in settings]
        return jarferry("publish", "out", *overrides, **options)

    return run


def final_files(hdfs):
    return [name for name in hdfs.files if "/.tmp-" not in name]


def assert_whole(jarferry, hdfs):
    local = [data for name, data in snapshot(jarferry.out).items() if name.endswith(".zip")]
    local.append((jarferry.out / "app-1.0.jar").read_bytes())
    assert sorted(hdfs.files.values()) == sorted(local)
    assert len(final_files(hdfs)) == 2


def test_a_second_publish_only_looks(jarferry, publish, hdfs):
    publish("user=etl&op=DELETE")
    assert_whole(jarferry, hdfs)
    assert {query["user.name"] for _, query in hdfs.seen} == {"etl&op=DELETE"}
    hdfs.seen.clear()
    assert "already has" in publish(env={"HADOOP_USER_NAME": "ops"}).stdout
    assert [(op, query["user.name"]) for op, query in hdfs.seen] == [("GETFILESTATUS", "ops")] * 2


def drop_midway(request):
    request.receive(100)
    return request.hang_up()


def lose_the_end(request):
    request.receive()
    request.server.files[request.file] = request.server.files[request.file][:-1]
    return request.answer(201)


def change_a_byte(request):
    request.receive()
    request.server.files[request.file] = b"?" + request.server.files[request.file][1:]
    return request.answer(201)


def rename_unanswered(request):
    request.rename()
    return request.hang_up()


def lose_the_race(request):
    request.server.files[request.query["destination"]] = request.server.files[request.file]


FAULTS = {
    "dropped upload": ("DATA", drop_midway),
    "short file": ("DATA", lose_the_end),
    "changed byte": ("DATA", change_a_byte),
    "lost answer": ("RENAME", rename_unanswered),
    "lost race": ("RENAME", lose_the_race),
    "safe mode": ("CREATE", lambda request: request.refuse("SafeModeException")),
    "busy": ("GETFILESTATUS", lambda request: request.refuse("RetriableException")),
    "gateway": ("MKDIRS", lambda request: request.answer(503)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_overcome(jarferry, publish, hdfs, fault):
    hdfs.fail(*FAULTS[fault], times=2)
    publish()
    assert_whole(jarferry, hdfs)


@pytest.mark.parametrize("fault", ["dropped upload", "changed byte"])
def test_a_lasting_fault_ends_the_retries_and_leaves_nothing(publish, hdfs, fault):
    hdfs.fail(*FAULTS[fault])
    result = publish(expect=3, env={"JARFERRY_THREADS": "1"})
    assert "gave up after 5 attempts" in result.stderr
    assert [op for op, _ in hdfs.seen].count("DATA") == 5
    assert hdfs.files == {}


def test_a_kill_leaves_nothing_under_a_final_name(jarferry, publish, hdfs):
    is_midway, is_killed = threading.Event(), threading.Event()

    def stall(request):
        request.receive(100)
        is_midway.set()
        is_killed.wait(60)
        return request.hang_up()

    hdfs.fail("DATA", stall)
    with jarferry.start("publish", "out") as process:
        assert is_midway.wait(60)
        process.kill()
    is_killed.set()
    assert hdfs.files
    assert final_files(hdfs) == []
    hdfs.fail("DATA", stall, times=0)
    publish()
    assert len(final_files(hdfs)) == 2


def test_a_dead_and_a_standby_name_node_are_passed_over(jarferry, publish, hdfs):
    with faulty_hdfs.running() as standby, socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        standby.fail("*", lambda request: request.refuse("StandbyException"))
        publish(f"webhdfs=127.0.0.1:{dead.getsockname()[1]}, {standby.address}/, {hdfs.address}")
        assert 1 <= len(standby.seen) <= 2
    assert_whole(jarferry, hdfs)


def test_a_changed_file_is_not_published(jarferry, publish, hdfs):
    (archive,) = jarferry.out.glob("*.zip")
    archive.write_bytes(archive.read_bytes()[::-1])
    assert archive.name in publish(expect=1).stderr
    assert [name for name in hdfs.files if not name.endswith(".jar")] == []


@pytest.mark.parametrize("op", ["GETFILESTATUS", "DATA"])
def test_no_token_is_shown_or_kept(jarferry, pack, publish, hdfs, tmp_path, op):
    (tmp_path / "token").write_bytes(f"\ufeff{TOKEN}\r\n".encode())
    settings = f"[publish]\nurl = hdfs:///apps\nwebhdfs = {hdfs.address}\ntoken-file = token\n"
    (tmp_path / "jarferry.ini").write_text(settings)
    pack()
    hdfs.fail(op, lambda request: request.refuse("InvalidToken", f"{TOKEN} in {request.path}"))

    result = jarferry("publish", "out", "--json", expect=3)

    assert hdfs.seen[0][1] == {"op": "GETFILESTATUS", "delegation": TOKEN}
    assert "fetch a new token" in result.stderr
    everything = (result.stdout + result.stderr).encode() + b"".join(
        snapshot(jarferry.out).values()
    )
    for secret in (TOKEN, faulty_hdfs.REDIRECT_TOKEN, str(tmp_path / "token")):
        assert secret.encode() not in everything


def test_another_kind_of_server_is_named_at_once(publish, hdfs):
    hdfs.fail("*", lambda request: request.answer(404))
    assert "HTTP 404; check that [publish] webhdfs" in publish(expect=3).stderr
    assert len(hdfs.seen) <= 2


def test_only_webhdfs_loads_libcurl(jarferry, pack, publish):
    loading = {"env": {"LD_DEBUG": "files"}}
    assert "libcurl" in publish(**loading).stderr
    assert "libcurl" not in pack(**loading).stderr
