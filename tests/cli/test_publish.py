"""publish to a folder, and which store a folder of outputs goes to."""

import json
import os
import re
import resource
import signal
import subprocess

import pytest

from support import jars
from support.command import snapshot


@pytest.fixture
def store(tmp_path):
    return tmp_path / "shared/store"


@pytest.fixture
def pack_for(pack, store, tmp_path):
    """Packs a library, a module and a file, with jarferry.ini naming the store."""
    library = jars.jar(tmp_path / "library-1.jar", {"library.txt": "1"})
    module = jars.folder(tmp_path / "module", {"module.txt": "1"})
    settings = f"[publish]\nurl = file://{store}/\n[files]\njob.conf = job.conf\n"
    jars.folder(tmp_path, {"job.conf": "a", "jarferry.ini": settings})
    return lambda *settings: pack(library, module, options=[f"--set={s}" for s in settings])


def states(store):
    files = (path for path in store.rglob("*") if path.is_file())
    return {file: (file.stat().st_ino, file.stat().st_ctime_ns) for file in files}


def uploaded(result):
    return {re.sub("-[0-9a-f]{16}", "", f["path"]) for f in result["files"] if f["uploaded"]}


@pytest.mark.parametrize("layout", ["single", "split", "jars"])
def test_the_store_gets_exactly_what_the_fragment_names(jarferry, pack_for, store, layout):
    pack_for(f"spark.layout={layout}")
    result = jarferry.json("publish", "out")
    named = re.findall(r"file://([^,#\s]+)", (jarferry.out / "spark-defaults.conf").read_text())
    assert sorted(named) == sorted(map(str, states(store)))
    for file in result["files"]:
        with open(file["uri"].removeprefix("file://"), "rb") as stored:
            assert stored.read() == (jarferry.out / file["path"]).read_bytes()
    assert result["uploaded_bytes"] == sum(file.stat().st_size for file in states(store))


def test_edits_upload_only_what_changed_and_touch_nothing(jarferry, pack_for, app, store, tmp_path):
    pack_for()
    jarferry("publish", "out")
    edits = [
        (lambda: None, set()),
        (lambda: jars.jar(app, jars.main_class(), {"new.txt": ""}), {"app-1.0.jar"}),
        (lambda: (tmp_path / "module/module.txt").write_text("22"), {"modules.zip"}),
        (lambda: (tmp_path / "job.conf").write_text("b"), {"files/job.conf"}),
    ]
    for edit, expected in edits:
        before = states(store)
        edit()
        pack_for()
        assert uploaded(jarferry.json("publish", "out")) == expected
        assert before.items() <= states(store).items()


@pytest.mark.parametrize("umask", [0o000, 0o077])
@pytest.mark.parametrize(
    ("setting", "public"),
    [
        ("spark.layout=single", "$^"),
        ("spark.layout=split", "spark-libs-"),
        ("publish.visibility=public", ""),
    ],
)
def test_only_sparks_own_jars_are_public_by_default(
    jarferry, pack_for, store, tmp_path, setting, public, umask
):
    (tmp_path / "jarferry.ini").write_text("[files]\njob.conf = job.conf\n")
    pack_for(setting, f"publish.url={store}")
    jarferry("publish", "out", umask=umask)
    for path in [store.parent, store, *store.rglob("*")]:
        mode = 0o755 if path.is_dir() else 0o644 if re.match(public, path.name) else 0o640
        assert oct(path.stat().st_mode & 0o777) == oct(mode), path


def test_a_file_of_the_other_visibility_is_reported(jarferry, pack_for, store):
    pack_for()
    jarferry("publish", "out", "--set=publish.visibility=public")
    before = states(store)
    assert "is public in the store" in jarferry("publish", "out").stderr
    assert states(store) == before


def test_racing_publishers_all_succeed(jarferry, pack_for, store):
    pack_for()
    racers = [jarferry.start("publish", "out", "--json") for _ in range(8)]
    results = [json.loads(racer.communicate()[0]) for racer in racers]
    assert [racer.returncode for racer in racers] == [0] * 8
    assert sum(len(uploaded(result)) for result in results) == len(states(store)) == 4
    assert list(store.glob(".*")) == []


@pytest.mark.parametrize("on_limit", [signal.SIG_DFL, signal.SIG_IGN], ids=["killed", "full"])
def test_a_cut_off_copy_gets_no_final_name(jarferry, pack_for, store, on_limit):
    def limit():
        signal.signal(signal.SIGXFSZ, on_limit)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    pack_for()
    exit_code = 3 if on_limit == signal.SIG_IGN else -signal.SIGXFSZ
    jarferry("publish", "out", preexec_fn=limit, expect=exit_code)
    assert list(store.glob("spark-libs-*")) == []
    assert "spark-libs.zip" in uploaded(jarferry.json("publish", "out"))


@pytest.mark.parametrize("damage", [os.unlink, lambda f: f.write_bytes(f.read_bytes()[::-1])])
def test_a_damaged_output_is_not_published(jarferry, pack_for, store, damage):
    pack_for()
    (archive,) = jarferry.out.glob("spark-libs-*")
    damage(archive)
    assert archive.name in jarferry("publish", "out", expect=1).stderr
    assert list(store.glob("spark-libs-*")) + list(store.glob(".*")) == []


def test_a_wrong_file_in_the_store_is_reported_and_left(jarferry, pack_for, store):
    pack_for()
    (archive,) = jarferry.out.glob("spark-libs-*")
    jars.folder(store, {archive.name: "cut"})
    assert "never overwrites" in jarferry("publish", "out", expect=3).stderr
    assert snapshot(store) == {archive.name: b"cut"}


def test_a_bundle_publishes_with_no_settings_beside_it(jarferry, pack_for, store, tmp_path):
    pack_for()
    jarferry("bundle", "out", "--out", "job.tar.gz")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    subprocess.run(["tar", "xf", "../job.tar.gz"], cwd=elsewhere, check=True)
    (record,) = elsewhere.rglob("jarferry.json")
    jarferry("publish", record.parent, cwd=elsewhere)
    assert len(states(store)) == 4


def test_the_record_outranks_a_settings_file_that_is_only_nearby(jarferry, pack, tmp_path):
    def url(*options):
        return jarferry.json("publish", "out", *options)["url"].rpartition("/")[2]

    settings = f"[publish]\nurl = {tmp_path}/dev\n[publish prod]\nurl = {tmp_path}/prod\n"
    (tmp_path / "jarferry.ini").write_text(settings)
    pack(options=["--profile", "prod"])
    assert url() == "prod"
    assert "profile prod" in jarferry("publish", "out", "--profile", "dev", expect=2).stderr

    (tmp_path / "jarferry.ini").write_text(f"[publish]\nurl = {tmp_path}/other\n")
    assert url() == url("--profile", "prod") == "prod"
    assert "jarferry.ini is not used" in jarferry("publish", "out").stderr
    assert url("--config", "jarferry.ini") == "other"
    assert url(f"--set=publish.url={tmp_path}/typed") == "typed"


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("url=store", "absolute path"),
        ("url=file://shared/store", "three slashes"),
        ("url=hdfs:///a,b", "misreads ','"),
        ("url=hdfs:///a b", "misreads ' '"),
        ("url=http://127.0.0.1:9870/apps", "goes in [publish] webhdfs"),
        ("url=hdfs://me:hunter/2@127.0.0.1/apps", "holds a password"),
        ("url=hdfs:///apps?sig=hunter", "holds a password"),
        ("webhdfs=http://me:hunter@127.0.0.1", "a password"),
        ("webhdfs=hdfs://127.0.0.1:8020", "such as http://"),
    ],
)
def test_an_address_that_cannot_work_is_refused_by_pack(jarferry, pack, setting, cause):
    message = pack(options=[f"--set=publish.{setting}"], expect=2).stderr
    assert cause in message
    assert "hunter" not in message
    assert not jarferry.out.exists()


def test_without_a_store_or_a_way_to_it(jarferry, pack):
    pack()
    assert "under [publish]" in jarferry("publish", "out", expect=2).stderr
    result = jarferry("publish", "out", "--set=publish.url=hdfs:///a", env={"PATH": "/"}, expect=3)
    assert "set SPARK_HOME" in result.stderr


def test_a_hadoop_on_the_path_gets_sparks_hadoop_settings_in_a_file(jarferry, pack, tmp_path):
    script = '#!/bin/sh\necho "$@" >words\ncat "$3" >settings\necho "ls: No route" >&2\nexit 1\n'
    (jars.folder(tmp_path / "bin", {"hadoop": script}) / "hadoop").chmod(0o755)
    pack(options=["--set=publish.url=viewfs://c/a", "--set=conf.spark.hadoop.x.secret=<hunter>"])
    environment = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "TMPDIR": str(tmp_path)}
    assert "ls: No route" in jarferry("publish", "out", env=environment, expect=3).stderr
    assert re.match(r"fs -conf \S+ -D \S+ -ls -d viewfs://c/a/", (tmp_path / "words").read_text())
    assert "<name>x.secret</name><value>&lt;hunter&gt;<" in (tmp_path / "settings").read_text()
    assert list(tmp_path.glob("jarferry-*/*")) == []
