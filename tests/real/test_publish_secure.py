"""publish to a real HDFS with Kerberos, TLS and two NameNodes, the first of them on standby."""

import json
import random

import pytest

from support import jars, secure_hdfs


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    with secure_hdfs.running(tmp_path_factory.mktemp("secure")) as started:
        yield started


@pytest.fixture
def publish(jarferry, hdfs, tmp_path):
    """Publishes a few megabytes, with these [publish] settings and by default with a ticket."""
    library = jars.jar(tmp_path / "big-1.jar", {"data": random.Random(1).randbytes(3_000_000)})
    store = f"[publish]\nurl = hdfs:///{tmp_path.name}\nwebhdfs = {hdfs.standby} {hdfs.active}\n"
    (tmp_path / "jarferry.ini").write_text(f"{store}ca-file = {hdfs.certificate}\n")
    jarferry("pack", jars.jar(tmp_path / "app.jar", jars.main_class()), "--class-path", library)

    def run(*settings, has_ticket=True, expect=0):
        environment = hdfs.environment | ({} if has_ticket else {"KRB5CCNAME": f"{tmp_path}/none"})
        overrides = [f"--set=publish.{each}" for each in settings]
        return jarferry("publish", "out", "--json", *overrides, env=environment, expect=expect)

    return run


def assert_uploaded(jarferry, hdfs, result):
    files = json.loads(result.stdout)["files"]
    assert [file["uploaded"] for file in files] == [True, True]
    for file in files:
        stored = hdfs.get(f"{file['uri'].removeprefix('hdfs://')}?op=OPEN")
        assert stored == (jarferry.out / file["path"]).read_bytes()


@pytest.mark.parametrize("auth", ["spnego", ""])
def test_a_kerberos_ticket(jarferry, hdfs, publish, auth):
    assert "run kinit" in publish(f"auth={auth}", has_ticket=False, expect=3).stderr
    assert_uploaded(jarferry, hdfs, publish(f"auth={auth}"))


def test_a_delegation_token(jarferry, hdfs, publish, tmp_path):
    token = json.loads(hdfs.get("/?op=GETDELEGATIONTOKEN"))["Token"]["urlString"]
    forged = token[:-60] + token[-60:].swapcase()
    jars.folder(tmp_path, {"token": f"{token}\n", "forged": forged})
    refused = publish("token-file=forged", has_ticket=False, expect=3)
    assert forged not in refused.stdout + refused.stderr
    assert_uploaded(jarferry, hdfs, publish("token-file=token", has_ticket=False))


def test_the_certificate_must_be_trusted_and_name_the_host(hdfs, publish):
    assert "[publish] ca-file" in publish("ca-file=", expect=3).stderr
    by_number = hdfs.active.replace("localhost", "127.0.0.1")
    assert "certificate" in publish(f"webhdfs={by_number}", expect=3).stderr
