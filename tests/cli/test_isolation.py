"""What is isolated and when, and what that does to the output."""

import shutil

import pytest

from support import jars, tools
from support.command import snapshot
from support.conflict import NEW_CALL, PREFIX, Job, new_text, old_text

OTHERS = (
    """package com.acme.user;
    public class User { public static String use() { return com.acme.text.Text.check(true); } }""",
    "package com.acme.plain; public class Plain {}",
    "package com.acme.text.extra; public class Extra {}",
)


def only(entries, word):
    return {name: content for name, content in entries.items() if word in name}


@pytest.fixture
def others():
    return jars.classes(*OTHERS, against=new_text())


@pytest.fixture
def job(jarferry, others):
    body = NEW_CALL + "System.out.println(com.acme.user.User.use());"
    libraries = {
        "text-2.jar": new_text(),
        "text-extra-2.jar": only(others, "Extra"),
        "user-1.jar": only(others, "User"),
        "plain-2.jar": only(others, "Plain") | {"plain.txt": "2"},
    }
    sparks = {"text-1.jar": old_text(), "plain-1.jar": only(others, "Plain")}
    return Job.of(
        jarferry, jars.main_class(body=body, against=new_text() | others), libraries, sparks
    )


def test_a_library_that_would_not_link_moves_with_its_family_and_the_job_runs(job):
    summary = job.pack()

    assert job.run() == "new 7\nnew\n"
    assert job.isolated == [["text-2.jar", "text-extra-2.jar"]]
    assert PREFIX + "com/acme/text/Text.class" in job.shipped("text-2.jar")
    assert "com/acme/text/Text.class" not in job.shipped("text-2.jar")
    assert "com/acme/user/User.class" in job.shipped("user-1.jar")
    assert job.is_untouched("plain-2.jar")
    (line,) = [line for line in summary.splitlines() if line.startswith("Isolated")]
    for fact in "text-2.jar", "demo.App.main", "Text.check(boolean, int)", "text-1.jar":
        assert fact in line
    assert job.jarferry.record()["isolation"]["rewritten"] == ["app.jar", "user-1.jar"]
    job.jarferry("verify", job.jarferry.out)


@pytest.mark.parametrize("layout", ["single", "split", "jars"])
def test_spark_keeps_its_own_copy_in_every_layout(job, layout):
    job.pack("--set", f"spark.layout={layout}")

    members = [jars.read(archive) for archive in job.jarferry.out.glob("*.zip")]
    (sparks,) = [each for each in members if "text-1.jar" in each]
    assert sparks["text-1.jar"] == (job.spark_home / "jars/text-1.jar").read_bytes()
    assert not [name for name in sparks if name.startswith("text-2")]
    assert job.run() == "new 7\nnew\n"


def test_with_isolation_off_the_conflict_is_an_error(job):
    message = job.pack("--set", "dependencies.isolate=none", expect=1)

    for fact in "demo.App.main", "Text.check(boolean, int)", "text-1.jar", "text-2.jar":
        assert fact in message
    assert not job.jarferry.out.exists()


def test_an_accepted_conflict_is_left_alone(job):
    job.pack("--set", "check.accept=missing-method:com.acme.text.Text.check")
    assert job.isolated == []
    assert jars.read(job.jarferry.out / "app.jar")["demo/App.class"].count(PREFIX.encode()) == 0


def use_old_method_only(job):
    body = "System.out.println(com.acme.text.Text.check(true));"
    main = jars.main_class(body=body, against=new_text())
    jars.jar(job.application, main, manifest={"Main-Class": "demo.App"})


def test_a_job_that_links_against_sparks_copy_needs_nothing(job):
    use_old_method_only(job)
    assert "Isolated" not in job.pack()
    assert job.jarferry.record()["isolation"] is None
    assert job.run() == "old\n"


def test_a_pattern_isolates_a_library_that_would_link(job):
    use_old_method_only(job)
    summary = job.pack("--set", "dependencies.isolate=text-2*, absent-*")

    assert "named by the setting isolate = text-2*" in summary
    assert "isolate = absent-* matches no jar" in summary
    assert job.run() == "new\n"


def test_a_code_edit_rewrites_only_the_thin_jar(job):
    job.pack()
    before = {path: path.stat().st_mtime_ns for path in job.jarferry.out.glob("**/*.[jz][ai][rp]")}
    use_old_method_only(job)
    main = jars.main_class(body=NEW_CALL, against=new_text())
    jars.jar(job.application, main, manifest={"Main-Class": "demo.App"})

    written = job.jarferry.json("pack", *job.inputs)["written"]

    assert [name for name in written if name.endswith((".jar", ".zip"))] == ["app.jar"]
    assert [path.name for path in before if path.stat().st_mtime_ns != before[path]] == ["app.jar"]
    assert job.run() == "new 7\n"


def test_the_output_is_the_same_whatever_the_cache_holds(job):
    job.pack(env={"JARFERRY_THREADS": "1"})
    expected = snapshot(job.jarferry.out)
    for kind in "jars", "rewrites", "families", "crossings", "exposures", ".":
        shutil.rmtree(job.jarferry.cache / kind)
        shutil.rmtree(job.jarferry.out)
        job.pack(env={"JARFERRY_THREADS": "4", "TZ": "Asia/Tokyo"})
        assert snapshot(job.jarferry.out) == expected, kind


def test_why_takes_the_old_name_and_the_new(job):
    job.pack()
    for name in "com.acme.text.Text", "jarferry.isolated.com.acme.text.Text":
        answer = job.jarferry("why", name).stdout
        assert "text-2.jar" in answer
        assert answer.startswith("class jarferry.isolated.com.acme.text.Text\n")
        assert "the job's own copy of com.acme.text.Text" in answer


def test_the_isolation_follows_the_code_from_one_pack_to_the_next(job):
    needy = job.application.read_bytes()
    job.pack()
    expected = snapshot(job.jarferry.out)
    use_old_method_only(job)
    job.pack()
    assert job.isolated == []

    job.application.write_bytes(needy)
    for _ in range(2):
        job.pack()
        assert snapshot(job.jarferry.out).items() >= expected.items()


def test_a_rewritten_jar_loses_its_signature_and_any_other_keeps_it(job):
    store = ["-keystore", job.jarferry.folder / "keys", "-storepass", "password"]
    quick = [f"-J{option}" for option in tools.QUICK_JVM]
    new_key = ["-genkeypair", "-keyalg", "EC", "-alias", "key", "-dname", "CN=test"]
    tools.run(
        jars.JAVA.with_name("keytool"), *quick, *store, *new_key, env=job.jarferry.environment
    )
    for name in "user-1.jar", "plain-2.jar":
        signer = jars.JAVA.with_name("jarsigner")
        tools.run(
            signer, *quick, *store, job.jarferry.folder / name, "key", env=job.jarferry.environment
        )

    summary = job.pack()

    assert "user-1.jar was rewritten, so its signature is removed" in summary
    assert "plain-2.jar was rewritten" not in summary
    assert list(only(job.shipped("user-1.jar"), "META-INF")) == [jars.MANIFEST]
    assert job.is_untouched("plain-2.jar")
    assert job.run() == "new 7\nnew\n"


def test_only_the_library_moves_out_of_a_jar_that_embeds_it(job, others):
    job.class_path = [jars.jar(job.jarferry.folder / "all.jar", new_text(), only(others, "User"))]
    job.pack()

    assert list(only(job.shipped("all.jar"), ".class")) == [
        PREFIX + "com/acme/text/Text.class",
        "com/acme/user/User.class",
    ]
    assert job.run() == "new 7\nnew\n"


def test_an_application_that_embeds_the_library_is_repaired(job, others):
    jars.jar(job.application, jars.read(job.application), new_text(), only(others, "User"))
    job.class_path = []
    job.pack()
    assert job.run() == "new 7\nnew\n"


def test_a_module_is_rewritten_and_stays_a_module(job, others):
    job.class_path[2] = jars.folder(job.jarferry.folder / "classes", only(others, "User"))
    job.pack()
    (archive,) = job.jarferry.out.glob("spark-libs-*.zip")
    written = archive.stat().st_mtime_ns

    jars.folder(job.class_path[2], {"edited.txt": "yes"})
    job.pack()

    assert list(job.jarferry.out.glob("spark-libs-*.zip")) == [archive]
    assert archive.stat().st_mtime_ns == written
    assert job.run() == "new 7\nnew\n"


def test_a_start_up_jar_takes_the_isolated_library_along(job):
    job.pack("--set", "conf.spark.shuffle.manager=com.acme.user.User")

    (archive,) = job.jarferry.out.glob("spark-libs-*.zip")
    at_root = jars.read(archive)
    assert at_root["text-2.jar"] == (job.jarferry.out / "lib/text-2.jar").read_bytes()
    assert PREFIX + "com/acme/text/Text.class" in job.shipped("text-2.jar")
    assert "user-1.jar" in at_root


def test_with_the_jobs_jars_first_there_is_no_conflict_to_repair(job):
    job.pack(
        *(f"--set=conf.spark.{side}.userClassPathFirst=true" for side in ("driver", "executor"))
    )
    assert job.isolated == []
    assert job.is_untouched("text-2.jar")


def test_a_pattern_works_without_a_spark_distribution(job):
    class_path = ":".join(map(str, job.class_path))
    job.jarferry(
        "pack", job.application, "--class-path", class_path, "--set=dependencies.isolate=text-2*"
    )
    assert job.run() == "new 7\nnew\n"


def test_jars_that_are_released_together_move_together(job, others):
    def released(name, version, entries):
        pom = f"groupId=com.acme\nartifactId={name}\nversion={version}\n"
        described = {f"META-INF/maven/com.acme/{name}/pom.properties": pom}
        return jars.jar(job.jarferry.folder / f"{name}-{version}.jar", entries, described)

    job.class_path[0] = released("text", "2", new_text())
    for version, family_size in ("3", 2), ("2", 3):
        job.class_path[3] = released("plain", version, only(others, "Plain"))
        job.pack()
        assert [len(family) for family in job.isolated] == [family_size]


def test_a_damaged_class_or_manifest_that_the_job_never_loads_stops_nothing(job):
    cut_off = new_text()["com/acme/text/Text.class"][:120]
    jars.jar(job.class_path[0], new_text(), {"com/acme/text/Unused.class": cut_off})
    jars.jar(job.class_path[3], {jars.MANIFEST: "no colon\n", "data.txt": ""})
    job.pack()
    assert job.run() == "new 7\nnew\n"


def test_a_library_in_the_unnamed_package(jarferry):
    old = jars.classes("public class P { public static void check(boolean ok) {} }")
    built = jars.classes(
        'public class P { public static String check(boolean ok, int n) { return "P"; } }',
        "public class Main { public static void main(String[] a) {"
        " System.out.print(P.check(true, 1)); } }",
    )
    main = only(built, "Main")
    job = Job.of(jarferry, main, {"p-2.jar": only(built, "P.")}, {"p-1.jar": old})
    job.pack("--main-class", "Main")
    class_path = f"{job.spark_home}/jars/*:{jarferry.out}/app.jar"
    assert jars.java("-cp", class_path, "Main").stdout == "P"
