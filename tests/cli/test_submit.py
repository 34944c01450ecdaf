"""The command that submit runs, and what conf prints. tests/real shows that they work."""

import itertools
import re
import shlex
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import jars

YARN = ["--master", "yarn"]
CLUSTER = ["--deploy-mode", "cluster"]
STANDALONE = ["--master", "spark://127.0.0.1:7077"]
KUBERNETES = ["--master", "k8s://https://127.0.0.1:6443", *CLUSTER]
HDFS = "publish.url=hdfs:///apps"
ECHO = '#!/bin/sh\nprintf "%s\\0" "$SPARK_HOME" "$TZ" "$@"\nexit 7\n'


@dataclass
class Command:
    words: list[str]
    notes: str

    def values(self, flag):
        return [value for name, value in itertools.pairwise(self.words) if name == flag]

    @property
    def conf(self):
        return dict(word.split("=", 1) for word in self.values("--conf"))


def plain(text):
    """Without the digests, which other tests pin."""
    return re.sub("-[0-9a-f]{16}", "", text)


@pytest.fixture(autouse=True)
def installed(jarferry, spark_home):
    (jars.folder(spark_home, {"bin/spark-submit": ECHO}) / "bin/spark-submit").chmod(0o755)
    jarferry.environment |= {"SPARK_HOME": str(spark_home), "TMPDIR": str(jarferry.folder)}


@pytest.fixture
def packed(pack, tmp_path):
    """Packs a library, a module and whatever else is given, with settings for --set."""
    library = jars.jar(tmp_path / "a-1.jar", jars.classes("package a; public class Early {}"))
    module = jars.folder(tmp_path / "core", {"core.txt": ""})
    jars.folder(tmp_path, {"job.conf": "", "libx.so": "", "tables/t": ""})

    def run(*settings, more=(), **options):
        return pack(module, library, *more, options=[f"--set={s}" for s in settings], **options)

    return run


@pytest.fixture
def dry_run(jarferry):
    def run(*options, **run_options):
        result = jarferry("submit", "out", "--dry-run", *options, **run_options)
        return Command(shlex.split(result.stdout), result.stderr)

    return run


@pytest.fixture
def site(spark_home):
    return lambda text: jars.folder(spark_home, {"conf/spark-defaults.conf": text})


def test_arguments_and_the_exit_code_pass_through(jarferry, packed, spark_home, tmp_path):
    packed(f"publish.url={tmp_path}/store")
    arguments = ["", "a b", "$(touch x)", "it's", "--json", "--", "--master", "*", "line\n2", "数"]
    command = ["submit", "out", *YARN, *CLUSTER, "-v", "--name=my job", "--", *arguments]
    environment = {"TZ": "Asia/Tokyo", "SPARK_HOME": "/elsewhere"}
    command[2:2] = ["--spark-home", spark_home]

    printed = jarferry(*command[:2], "--dry-run", *command[2:], env=environment).stdout
    assert not (tmp_path / "store").exists()
    result = jarferry(*command, env=environment, expect=7)

    home, zone, *words = result.stdout.split("\0")[:-1]
    assert (home, zone) == (str(spark_home), "Asia/Tokyo")
    (thin_jar,) = tmp_path.glob("store/app-1.0-*.jar")
    expected = ["-v", "--name", "my job", f"file://{thin_jar}", *arguments]
    assert words[-len(expected) :] == expected
    assert words[:6] == [*YARN, *CLUSTER, "--class", "demo.App"]
    by_shell = subprocess.run(
        ["sh", "-c", printed], env=environment, capture_output=True, text=True
    )
    assert by_shell.stdout == result.stdout


@pytest.mark.parametrize(
    ("layout", "options", "expected", "listed"),
    [
        ("single", YARN, {"yarn.archive": "S/spark-libs.zip", "yarn.dist.archives": "M"}, ""),
        ("split", YARN, {"yarn.archive": "S/spark-libs.zip", "yarn.dist.archives": "D,M"}, ""),
        ("jars", YARN, {"yarn.archive": "S/spark-libs.zip", "yarn.dist.files": "J"}, ""),
        ("jars", YARN + CLUSTER, {"yarn.archive": "S/spark-libs.zip"}, "J"),
        ("split", STANDALONE, {"archives": "D,M"}, ""),
        ("single", STANDALONE + CLUSTER, {}, "J"),
        ("single", KUBERNETES, {}, "J"),
        ("split", KUBERNETES, {}, "J"),
        ("jars", KUBERNETES, {}, "J"),
        ("split", ["--master", "local[4]"], {}, ""),
    ],
)
def test_each_master_gets_its_own_keys(
    jarferry, packed, dry_run, layout, options, expected, listed
):
    def spelled(text):
        names = {"M": "S/modules.zip#modules", "D": "S/deps.zip#lib", "J": "S/core.jar,S/a-1.jar"}
        return re.sub("[MDJ]", lambda match: names[match[0]], text).replace("S", "hdfs:///apps")

    packed(HDFS, f"spark.layout={layout}")
    command = dry_run(*options)
    found = {key.removeprefix("spark."): plain(value) for key, value in command.conf.items()}
    assert found == {key: spelled(value) for key, value in expected.items()}
    assert plain(",".join(command.values("--jars"))) == spelled(listed)
    folder = "hdfs:///apps" if "cluster" in options else f"file://{jarferry.out}"
    assert plain(command.words[-1]) == f"{folder}/app-1.0.jar"


def test_kubernetes_gets_nothing_that_a_pod_cannot_reach(jarferry, packed, dry_run, tmp_path):
    """Pods ignore spark.yarn.* and extraLibraryPath, and Spark refuses local files for them."""
    packed(HDFS, "files.job.conf=job.conf", "archives.tables=tables", more=[tmp_path / "libx.so"])
    command = dry_run(*KUBERNETES)
    assert {key: plain(value) for key, value in command.conf.items()} == {
        "spark.files": "hdfs:///apps/file/job.conf",
        "spark.archives": "hdfs:///apps/native.zip#native,hdfs:///apps/file/tables.zip#tables",
        "spark.executor.extraClassPath": ".",
        "spark.executorEnv.LD_LIBRARY_PATH": "./native",
        "spark.kubernetes.driverEnv.LD_LIBRARY_PATH": "./native",
    }
    assert str(tmp_path) not in " ".join(command.words[1:])
    no_store = [*KUBERNETES, "--set=publish.url="]
    assert "spark.kubernetes.file.upload.path" in dry_run(*no_store, expect=1).notes
    uploading = dry_run(*no_store, "--conf", "spark.kubernetes.file.upload.path=hdfs:///up")
    assert uploading.words[-1] == f"file://{jarferry.out}/app-1.0.jar"


def test_publish_uploads_what_another_master_will_name(jarferry, packed, dry_run, tmp_path):
    packed(f"publish.url={tmp_path}/store")
    files = jarferry.json("publish", "out", *STANDALONE, *CLUSTER)["files"]
    command = dry_run(*STANDALONE, *CLUSTER)
    assert [f["uri"] for f in files] == [command.words[-1], *command.values("--jars")[0].split(",")]


def test_standalone_executors_get_the_dependencies_without_a_second_spark(packed, dry_run):
    packed()
    dependencies, _ = dry_run(*STANDALONE).conf["spark.archives"].split(",")
    with zipfile.ZipFile(re.fullmatch("file://(.*)#lib", dependencies)[1]) as archive:
        assert archive.namelist() == ["a-1.jar"]


def test_lists_and_paths_are_joined_and_values_overruled(jarferry, packed, dry_run, site):
    site(
        "spark.master yarn\nspark.yarn.queue site\nspark.executor.memory 1g\n"
        "spark.driver.extraClassPath /emr/*:/glue.jar\nspark.sql.extensions site.Audit\n"
        "spark.yarn.dist.archives hdfs:///site.zip#site\nspark.files /site.xml\n"
        "spark.plugins site.Plugin\n"
    )
    packed(
        HDFS,
        "files.job.conf=job.conf",
        "conf.spark.executor.memory=2g",
        "conf.spark.sql.extensions=job.Rules",
        "conf.spark.yarn.dist.archives=/job.zip",
    )
    flags = ["--driver-class-path", "/mine.jar", "--files", "my.txt", "-c", "spark.plugins="]
    command = dry_run(*flags)
    shared = {
        "spark.executor.memory": "2g",
        "spark.driver.extraClassPath": f"/mine.jar:/emr/*:/glue.jar:{jarferry.out}/files",
        "spark.sql.extensions": "site.Audit,job.Rules",
        "spark.yarn.dist.archives": "hdfs:///site.zip#site,/job.zip,hdfs:///apps/modules.zip#modules",
        "spark.plugins": "",
        "spark.yarn.archive": "hdfs:///apps/spark-libs.zip",
    }
    files = "/site.xml,hdfs:///apps/file/job.conf"
    assert {k: plain(v) for k, v in command.conf.items()} == shared | {"spark.files": files}
    assert plain(*command.values("--files")) == f"{files},my.txt"

    conf = jarferry.json("conf", "out", "--deploy-mode=client", *flags)["conf"]
    assert {key: plain(value) for key, value in conf.items()} == shared | {
        "spark.files": f"{files},my.txt",
        "spark.master": "yarn",
        "spark.submit.deployMode": "client",
        "spark.yarn.queue": "site",
    }


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffspark.yarn.queue=é\r\nspark.files /a,/b\r\n",
        "  # note\n\tspark.yarn.queue : \\u00e9  \n  spark.files = /a,\\\n    /b",
    ],
)
def test_the_sites_file_may_be_typed_in_any_way(jarferry, packed, site, text):
    packed()
    site("spark.yarn.queue é\nspark.files /a,/b\n")
    clean = jarferry("conf", "out").stdout
    site(text)
    assert jarferry("conf", "out").stdout == clean
    site(text.encode("utf-16"))
    assert "spark-defaults.conf:1: not UTF-8" in jarferry("conf", "out", expect=2).stderr


def test_marks_that_spark_takes_literally_are_pointed_out(jarferry, packed, site):
    packed()
    site('spark.files /a # checked\nspark.yarn.queue "etl"\nspark.archives /a.zip#a\n')
    found = re.findall(r"takes the (\w+) of (\S+)", jarferry("conf", "out").stderr)
    assert found == [("comment", "spark.files"), ("quotes", "spark.yarn.queue")]


def test_a_properties_file_adds_to_the_site_and_may_be_the_fragment(jarferry, packed, site):
    site("spark.yarn.queue site\n")
    packed("files.job.conf=job.conf")
    alone = jarferry.json("conf", "out")
    assert jarferry.json("conf", "out", "--properties-file", "out/spark-defaults.conf") == alone
    assert "REPLACES the site's" in (jarferry.out / "spark-defaults.conf").read_text()


def test_secrets_stay_off_the_command_line_and_out_of_the_record(jarferry, packed, dry_run, site):
    site("spark.yarn.queue site\n")
    packed("conf.spark.hadoop.fs.azure.account.key.x=hunter", "conf.spark.db=pg://me:hunter@db")
    command = dry_run(*YARN)
    assert "hunter" not in " ".join(command.words) + (jarferry.out / "jarferry.json").read_text()
    file = Path(*command.values("--properties-file"))
    assert file.read_text().count("hunter") == 2
    assert "spark.yarn.queue site\n" in file.read_text()
    assert file.parent.stat().st_mode & 0o077 == 0


def test_two_thousand_jars_fit(jarferry, pack, tmp_path):
    for number in range(2000):
        jars.jar(tmp_path / f"many/a-rather-long-name-{number}.jar", {f"{number}.txt": ""})
    pack(tmp_path / "many/*", options=["--set=spark.layout=jars"])
    words = jarferry("submit", "out", *YARN, *CLUSTER, expect=7).stdout.split("\0")
    file = Path(*Command(words, "").values("--properties-file"))
    assert re.search(r"^spark.jars (.*)", file.read_text(), re.MULTILINE)[1].count(",") == 1999


def test_another_spark_is_refused_by_name(packed, dry_run, spark_home, tmp_path):
    packed()
    other = jars.tiny_spark(tmp_path / "other", version="3.5.6")
    for master in ("yarn", "local"):
        message = dry_run("--master", master, "--spark-home", other, expect=1).notes
        assert re.search(rf"Spark 3\.5\.5 .* {other} is Spark 3\.5\.6", message)
    jars.jar(spark_home / "jars/patch.jar", {"patch.txt": ""})
    assert re.search("4 jars.* 5 jars", dry_run(*YARN, expect=1).notes)
    assert "jars differ" in dry_run(*STANDALONE).notes


def test_a_vendors_jars_are_left_alone(jarferry, packed, dry_run, site):
    packed("spark.layout=split")
    site("spark.yarn.jars local:/opt/spark/jars/*,local:/opt/spark/hive/*\n")
    assert "spark.yarn.archive" not in dry_run(*YARN).conf
    assert "already set spark.yarn.jars" in packed().stdout
    assert jarferry.record()["layout"] == "split"
    assert list(jarferry.out.glob("spark-libs-*")) == []


def test_a_build_with_no_spark_at_hand_submits_anywhere(jarferry, app, dry_run, tmp_path):
    library = jars.jar(tmp_path / "a-1.jar", {"a.txt": ""})
    result = jarferry("pack", app, "--class-path", library, env={"SPARK_HOME": ""})
    assert "Layout split, without Spark's jars: no Spark distribution" in result.stdout
    assert list(dry_run(*YARN).conf) == ["spark.yarn.dist.archives"]


def test_a_hadoop_free_spark_gets_its_hadoop_from_the_setting(jarferry, packed, tmp_path):
    packed()
    setting = f"--set=spark.hadoop-class-path={tmp_path}/hadoop/*"
    result = jarferry.json("submit", "out", "--dry-run", setting)
    assert result["environment"] == {"SPARK_DIST_CLASSPATH": f"{tmp_path}/hadoop/*"}


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("spark.yarn.user.classpath.first=True", "userClassPathFirst"),
        ("spark.yarn.dist.archives=/x.zip#lib", "see as 'lib'"),
        ("spark.archives=/x.zip#modules", "see as 'modules'"),
        ("spark.files=/other/job.conf", "see as 'job.conf'"),
    ],
)
def test_what_would_undo_the_layout_is_refused_wherever_it_is_set(
    packed, dry_run, site, setting, cause
):
    assert cause in packed("files.job.conf=job.conf", f"conf.{setting}", expect=2).stderr
    packed("files.job.conf=job.conf")
    assert cause in dry_run(*YARN, "--conf", setting, expect=2).notes
    site(setting)
    assert cause in dry_run(*YARN, expect=2).notes


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([*YARN, "--archives", "x.zip#lib"], "see as 'lib'"),
        ([*YARN, "--conf", "spark.yarn.archive=/x.zip"], "layout = split"),
        (["--master", "yran"], "unknown master"),
        (CLUSTER, "no cluster mode"),
        ([*YARN, "input.csv"], "go after --"),
        (["--queue"], "needs a value"),
    ],
)
def test_flags_that_cannot_work(packed, dry_run, options, cause):
    packed()
    assert cause in dry_run(*options, expect=2).notes


def test_a_link_name_that_the_package_does_not_use_is_free(packed, dry_run):
    packed()
    assert dry_run(*YARN, "--archives", "x.zip#native").values("--archives") == ["x.zip#native"]


def test_a_missing_jar_stops_a_driver_that_needs_it(jarferry, packed, dry_run):
    packed(HDFS)
    (jarferry.out / "lib/a-1.jar").unlink()
    assert "lib/a-1.jar: missing" in dry_run(*YARN, expect=1).notes
    dry_run(*YARN, *CLUSTER)


def test_a_start_up_class_that_cannot_arrive_in_time_is_refused(packed, dry_run):
    packed(HDFS)
    early = "spark.shuffle.manager=a.Early"
    assert "put that setting in [conf]" in dry_run(*YARN, "--conf", early, expect=1).notes
    packed(HDFS, f"conf.{early}")
    for master in (STANDALONE, KUBERNETES):
        assert "Install lib/a-1.jar" in dry_run(*master, expect=1).notes
        installed = dry_run(*master, "--conf", "spark.executor.extraClassPath=/opt/a-1.jar")
        assert "leads to a.Early" in installed.notes
    packed(HDFS, "dependencies.startup=a-1.jar")
    assert "cannot put the start-up jars" in dry_run(*STANDALONE).notes


@pytest.mark.parametrize(
    ("url", "staging", "is_copied"),
    [
        ("hdfs:///apps", "", False),
        ("hdfs://MAIN/apps", "", False),
        ("hdfs://other/apps", "", True),
        ("hdfs://other/apps", "hdfs://other/tmp", False),
        ("hdfs:///apps", "hdfs://other/tmp", True),
        ("viewfs://main/apps", "", True),
        ("/shared/apps", "", True),
        ("", "", True),
    ],
)
def test_it_says_when_every_submit_copies(packed, dry_run, tmp_path, url, staging, is_copied):
    setting = "<property><name>fs.defaultFS</name>\n <value>hdfs://{}</value></property>"
    core = f"<configuration><!-- {setting.format('other')} -->{setting.format('main')}"
    hadoop = jars.folder(tmp_path / "hadoop", {"core-site.xml": f"{core}</configuration>"})
    packed(f"publish.url={url}", f"conf.spark.yarn.stagingDir={staging}")
    notes = dry_run(*YARN, env={"HADOOP_CONF_DIR": str(hadoop)}).notes
    assert ("on every submit" in notes) == is_copied


def test_spark_2_gets_yarns_list_inside_the_flag_that_would_replace_it(jarferry, dry_run, app):
    old = jars.tiny_spark(jarferry.folder / "old", version="2.4.8")
    library = jars.jar(jarferry.folder / "a-1.jar", {"a.txt": ""})
    layout = ["--set=spark.layout=split", f"--set={HDFS}"]
    jarferry("pack", app, "--class-path", library, "--spark-home", old, *layout)
    on_yarn = dry_run(*YARN, "--spark-home", old, "--archives", "x.zip")
    assert plain(*on_yarn.values("--archives")) == "x.zip,hdfs:///apps/deps.zip#lib"
    listed = dry_run(*STANDALONE, "--spark-home", old).values("--jars")
    assert plain(*listed) == "hdfs:///apps/a-1.jar"


def test_a_missing_spark_submit_is_named(jarferry, packed, spark_home):
    packed()
    (spark_home / "bin/spark-submit").unlink()
    assert "no such program" in jarferry("submit", "out", expect=3).stderr
