"""Current Guava, Jackson, Gson, commons-lang3 and Google's storage client, on Spark 3.5."""

import zipfile

import pytest

from support import jars, maven, probes, tools
from support.command import Jarferry
from support.spark import SPARK3

TESTLIB = [
    "com.google.guava:guava-testlib:33.4.8-jre",
    "com.google.guava:guava-testlib:33.4.8-jre:tests",
    "com.google.truth:truth:1.4.4",
    "com.google.code.findbugs:jsr305:3.0.2",
]


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """With no settings."""
    jarferry = Jarferry(tmp_path_factory.mktemp("probes"))
    class_path = maven.join(probes.class_path())
    jarferry("pack", probes.application(), "--class-path", class_path, "--spark-home", SPARK3.home)
    return jarferry


@pytest.fixture(scope="module")
def storage():
    with probes.storage_server() as url:
        yield url


def test_every_probe_fails_in_a_plain_fat_jar(storage, tmp_path):
    merged = {}
    for jar in [probes.application(), *probes.class_path()]:
        for name, content in jars.read(jar).items():
            if name.startswith("META-INF/services/"):
                merged[name] = merged.get(name, b"") + content + b"\n"
            elif not name.endswith((".SF", ".RSA", ".DSA")):
                merged.setdefault(name, content)
    with zipfile.ZipFile(tmp_path / "fat.jar", "w") as fat_jar:
        for name, content in merged.items():
            fat_jar.writestr(name, content)

    result = SPARK3.run_local(tmp_path / "fat.jar", storage)

    answers = probes.answers(result.stdout)
    assert answers.keys() == probes.ANSWERS.keys(), result.stderr[-5000:]
    assert answers.pop("spark-json") == probes.ANSWERS["spark-json"]
    for answer in answers.values():
        assert answer.startswith("failed: "), answers
        assert answer.endswith("Error"), answers


def test_the_libraries_that_conflict_are_isolated_and_the_rest_is_untouched(packed):
    isolation = packed.record()["isolation"]
    families = {library["packages"][0]: library["jars"] for library in isolation["libraries"]}
    assert {
        "com.google.common",
        "com.fasterxml.jackson",
        "com.google.gson",
        "org.apache.commons.lang3",
    } == set(families)
    assert len(families["com.fasterxml.jackson"]) == 5

    changed = {*isolation["rewritten"], *(name for each in families.values() for name in each)}
    given = {jar.name: jar for jar in probes.class_path()}
    shipped = list(packed.out.glob("lib/*.jar"))
    same = {jar.name for jar in shipped if jar.read_bytes() == given[jar.name].read_bytes()}
    assert same == {jar.name for jar in shipped} - changed
    assert "protobuf-java-3.25.8.jar" in same


def test_the_job_gives_the_right_answers_on_local_spark(packed, storage):
    result = SPARK3.run_local(packed.out / "probes.jar", storage)
    assert probes.answers(result.stdout) == probes.ANSWERS, result.stderr[-8000:]


def test_the_job_gives_the_right_answers_on_yarn(cluster, packed, storage):
    arguments = ["--properties-file", "spark-defaults.conf", "probes.jar", storage]
    job = cluster.submit(SPARK3, "cluster", *arguments, cwd=packed.out).check()

    assert probes.answers(job.containers[0].stdout) == probes.ANSWERS
    sources = job.executors[0].class_sources
    mapper = "com.fasterxml.jackson.databind.ObjectMapper"
    assert "/__spark_libs__/lib/jackson-databind-2.19" in sources[f"jarferry.isolated.{mapper}"]
    assert "jackson-databind-2.15" in sources[mapper]


def test_every_rewritten_class_passes_the_verifier(packed, tmp_path):
    given = {jar.name: jar for jar in [probes.application(), *probes.class_path()]}
    names = []
    for jar in [packed.out / "probes.jar", *packed.out.glob("lib/*.jar")]:
        with zipfile.ZipFile(given[jar.name]) as before, zipfile.ZipFile(jar) as after:
            old = {(entry.filename, entry.CRC) for entry in before.infolist()}
            new = {(entry.filename, entry.CRC) for entry in after.infolist()}
        names += [name for name, _ in sorted(new - old) if name.endswith(".class")]
    listed = [name[:-6].replace("/", ".") for name in names if not name.startswith("META-INF/")]
    (tmp_path / "names").write_text("\n".join(listed))

    after = maven.join([*SPARK3.jars, packed.out / "probes.jar"])
    before = maven.join([*given.values(), *SPARK3.jars])
    verify = [probes.SOURCES / "Verify.java", tmp_path / "names", after, before]
    *failures, verified = tools.run(
        tools.jdk("java"), *tools.QUICK_JVM, *verify
    ).stdout.splitlines()

    assert failures == []
    assert int(verified) > 0.98 * len(listed) > 5000


def test_guavas_own_suites_pass_as_they_did_before(jarferry, tmp_path):
    class_path = maven.resolve(*TESTLIB)
    compile_options = ["-proc:none", "-cp", maven.join(class_path), "-d", tmp_path / "classes"]
    tools.run(tools.jdk("javac"), *compile_options, probes.SOURCES / "Suites.java")
    main = "com/example/suites/Suites.class"
    application = jars.jar(
        tmp_path / "suites.jar", {main: (tmp_path / "classes" / main).read_bytes()}
    )
    jarferry(
        "pack", application, "--class-path", maven.join(class_path), "--spark-home", SPARK3.home
    )

    def outcome(*run_on):
        options = [*tools.QUICK_JVM, "-cp", maven.join(run_on)]
        return tools.run(tools.jdk("java"), *options, "com.example.suites.Suites").stdout

    before = outcome(application, *class_path)
    assert before.endswith(" run, 0 failed\n")
    assert int(before.split()[0]) > 5000
    assert outcome(*SPARK3.jars, jarferry.out / "suites.jar") == before
    assert "guava-testlib-33.4.8-jre.jar" in jarferry.record()["isolation"]["libraries"][0]["jars"]
