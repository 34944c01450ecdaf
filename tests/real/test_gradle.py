"""The plugin, as `jarferry init` installs it, in real Gradle 7.4, 8 and 9."""

import shutil
from pathlib import Path

import pytest

from support import jars, maven, projects, tools
from support.command import snapshot
from support.projects import GROUP

GROOVY = {
    "settings.gradle": """\
pluginManagement {
    repositories { mavenCentral() }
}
rootProject.name = 'shop'
include 'core', 'etl', 'report'
""",
    "build.gradle": f"""\
subprojects {{
    group = '{GROUP}'
    version = '1.0'
    repositories {{ maven {{ url = rootProject.file('repository') }} }}
}}
""",
    "core/build.gradle": "plugins { id 'java-library' }\n",
    "etl/build.gradle": f"""\
plugins {{
    id 'java'
}}
dependencies {{
    implementation '{GROUP}:zulu:1.0'
    implementation project(':core')
    implementation '{GROUP}:alpha:1.0'
    implementation '{GROUP}:alpha:1.0:linux'
    implementation '{GROUP}:nightly:2.0-SNAPSHOT'
    implementation files('local.jar')
    runtimeOnly '{GROUP}:driver:1.0'
    compileOnly '{GROUP}:annotations:1.0'
    testImplementation '{GROUP}:testkit:1.0'
}}
""",
    # With no project among the dependencies, the configuration cache stores them differently.
    "report/build.gradle": f"""\
apply plugin: 'java'
dependencies {{ implementation '{GROUP}:alpha:1.0' }}
jar.enabled = false
""",
}
STRICT = ("--offline", "--configuration-cache", "--warning-mode=fail")


@pytest.fixture
def spark_home(tmp_path):
    return jars.tiny_spark(tmp_path / "spark")


@pytest.fixture
def shop(tmp_path, spark_home):
    root = projects.write_shop(tmp_path / "the shop", spark_home)
    jars.jar(root / "etl/local.jar", {"local.txt": "local"})
    jars.folder(root / "report", projects.job("Report", '"report"'))
    return root


def test_a_groovy_build(any_gradle, jarferry, shop, spark_home, tmp_path):
    jars.folder(shop, GROOVY)
    jarferry("init", cwd=shop)
    (tmp_path / "bin").mkdir()
    binary = shutil.copy(jarferry.binary, tmp_path / "bin/jarferry")
    env = jarferry.environment | {"JARFERRY": "", "PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    out = shop / "etl/build/jarferry"

    def packed(*arguments):
        """The jobs whose task ran."""
        log = any_gradle.run(shop, "assemble", *STRICT, *arguments, env=env)
        return [name for name in ("etl", "report") if f"Packed {name}-1.0.jar" in log]

    any_gradle.run(shop, "build", *STRICT, env=env)
    description = shop / "etl/build/tmp/jarferry/build.json"
    assert projects.described(description, "class_path") == [
        "local.jar",
        "zulu:1.0",
        "core:1.0*",
        "alpha:1.0",
        "alpha:1.0:linux",
        "nightly:2.0-SNAPSHOT",
        "driver:1.0",
        "beneath:1.0",
    ]
    assert projects.described(description, "provided") == ["annotations:1.0"]
    assert projects.run_thin_jar(out) == "first"
    assert projects.run_thin_jar(shop / "report/build/jarferry") == "report"
    assert not (shop / "core/build/jarferry").exists()

    assert packed() == []
    log = any_gradle.run(shop, "assemble", *STRICT, env=env)
    assert "Reusing configuration cache" in log
    assert ":etl:jarferry UP-TO-DATE" in log

    archive = projects.archive_of(out)
    before = archive.stat().st_ctime_ns
    jars.folder(shop / "core", projects.core("second"))
    assert packed() == ["etl"]
    assert projects.run_thin_jar(out) == "second"
    assert archive.stat().st_ctime_ns == before

    jars.jar(spark_home / "jars/patch.jar", {"patch.txt": "new"})
    assert packed() == ["etl", "report"]
    assert "patch.jar" in jars.read(projects.archive_of(out))

    settings = (shop / "jarferry.ini").read_text() + "[conf]\nspark.executor.memory = 9g\n"
    (shop / "etl/jarferry.ini").write_text(settings)
    (shop / "report/build/jarferry/lib/alpha-1.0.jar").unlink()
    assert packed() == ["etl", "report"]
    assert "9g" in (out / "spark-defaults.conf").read_text()

    with open(binary, "ab") as upgraded:
        upgraded.write(b"another release")
    assert packed() == ["etl", "report"]


def test_failures_reach_the_console(gradle, jarferry, shop):
    jars.folder(shop, GROOVY)
    jarferry("init", cwd=shop)

    def failure(*arguments, **env):
        result = gradle.attempt(shop, ":etl:jarferry", *arguments, env=jarferry.environment | env)
        assert result.returncode != 0
        return result.stderr

    message = failure(JARFERRY="", PATH="/nowhere:/usr/bin:/bin")
    assert "JARFERRY are not set" in message
    assert "/nowhere/jarferry" in message
    assert f"{shop}/etl/tools/absent" in failure("-Pjarferry.executable=tools/absent")

    script = shop / "etl/build.gradle"
    script.write_text(script.read_text().replace("implementation project", "compileOnly project"))
    message = failure()
    own = jarferry(
        "check", "--quiet", "--build", "etl/build/tmp/jarferry/build.json", cwd=shop, expect=1
    )
    _, *verdict = own.stdout.splitlines()
    assert "shop.Core" in own.stdout
    assert all(line.strip() in message for line in verdict)


def test_pack_takes_the_distributions_of_a_build_without_the_plugin(gradle, jarferry, shop):
    jars.folder(shop, GROOVY)
    with open(shop / "etl/build.gradle", "a") as script:
        script.write("apply plugin: 'application'\napplication.mainClass = 'shop.Etl'\n")
    gradle.run(shop, ":etl:assemble", ":etl:installDist", env=jarferry.environment)

    def class_path(dependencies):
        inputs = ["etl/build/libs/etl-1.0.jar", "--class-path", f"etl/build/{dependencies}"]
        jarferry("pack", *inputs, cwd=shop)
        assert projects.run_thin_jar(shop / "out") == "first"
        entries = jars.manifest_of(shop / "out/etl-1.0.jar")["Class-Path"].split()
        return [Path(entry).name for entry in entries if not entry.startswith("__")]

    in_order = class_path("distributions/etl-1.0.tar")
    assert in_order[:4] == ["local.jar", "zulu-1.0.jar", "core-1.0.jar", "alpha-1.0.jar"]
    assert class_path("distributions/etl-1.0.zip") == in_order
    assert class_path("install/etl") == sorted(in_order)


def test_the_init_script_edits_nothing(any_gradle, jarferry, shop):
    jars.folder(shop, GROOVY | {"buildSrc/build.gradle": "plugins { id 'java' }\n"})
    with open(shop / "etl/build.gradle", "a") as script:
        script.write("jar { manifest { attributes 'Main-Class': 'shop.Etl' } }\n")
    before = snapshot(shop)
    trial = tools.REPOSITORY / "gradle-shim/try.gradle"
    any_gradle.run(shop, "--init-script", trial, "assemble", *STRICT, env=jarferry.environment)

    assert projects.run_thin_jar(shop / "etl/build/jarferry") == "first"
    assert list(shop.glob("*/build/jarferry")) == [shop / "etl/build/jarferry"]
    assert snapshot(shop).items() >= before.items()


SHADOW = """\
version = '1.0'
buildscript {
    repositories { mavenCentral() }
    dependencies { classpath 'com.gradleup.shadow:shadow-gradle-plugin:9.2.2' }
}
apply plugin: 'java'
apply plugin: 'com.gradleup.shadow'
dependencies { implementation files('local.jar') }
jar {
    enabled = false
    manifest { attributes 'Built-For': 'the shop' }
}
shadowJar {
    archiveClassifier = ''
    manifest { attributes 'Main-Class': 'shop.Etl' }
}
"""


def test_shadow_can_stay_in_the_build(gradle, jarferry, spark_home, tmp_path):
    sources = projects.job("Etl", '"etl"') | projects.job("Other", '"other"')
    project = jars.folder(tmp_path / "etl", {"build.gradle": SHADOW, **sources})
    jars.jar(project / "local.jar", {"local.txt": "local"})
    jarferry("init", cwd=project)
    env = jarferry.environment | {"SPARK_HOME": str(spark_home)}
    gradle.run(project, "build", "--configuration-cache", env=env)

    thin_jar = project / "build/jarferry/etl-1.0.jar"
    assert "local.txt" in jars.read(project / "build/libs/etl-1.0.jar")
    assert "local.txt" not in jars.read(thin_jar)
    assert jars.manifest_of(thin_jar)["Built-For"] == "the shop"
    assert projects.run_thin_jar(thin_jar.parent) == "etl"


KOTLIN = {
    "settings.gradle.kts": """\
pluginManagement {
    repositories { mavenCentral() }
}
rootProject.name = "shop"
include("core", "etl")
""",
    "core/build.gradle.kts": "plugins { `java-library` }\n",
    "etl/build.gradle.kts": """\
plugins {
    scala
}
repositories { mavenCentral() }
dependencies {
    implementation(project(":core"))
    implementation("org.scala-lang:scala-library:2.13.16")
}
tasks.withType<ScalaCompile> { scalaCompileOptions.keepAliveMode.set(KeepAliveMode.SESSION) }
""",
    "etl/src/main/scala/Nightly.scala": """\
package shop
object Nightly { def main(arguments: Array[String]): Unit = println(List(Core.name, 2).mkString) }
""",
}
KOTLIN_OPTIONS = """
jarferry {
    mainClass.set("shop.Etl")
    settings.put("conf.spark.app.name", "a b=c")
}
tasks.register<JarferryPack>("nightly") { mainClass.set("shop.Nightly") }
tasks.register<Sync>("deliver") {
    from(tasks.jarferry)
    into("delivered")
}
"""


def test_a_kotlin_build_with_scala_and_two_jobs_in_one_project(gradle, jarferry, shop):
    jars.folder(shop, KOTLIN)
    shutil.rmtree(shop / "report")
    jarferry("init", cwd=shop)
    script = shop / "etl/build.gradle.kts"
    script.write_text(f"import jarferry.JarferryPack\n{script.read_text()}{KOTLIN_OPTIONS}")
    spark = jars.tiny_spark(shop / "spark4", version="4.1.4", scala="2.13.16")
    (library,) = spark.glob("jars/scala-library-*.jar")
    shutil.copy(maven.jar("org.scala-lang:scala-library:2.13.16"), library)
    (shop / "jarferry.ini").write_text("[spark]\nhome = spark4\n")
    gradle.run(shop, "assemble", "deliver", "--configuration-cache", env=jarferry.environment)

    assert projects.run_thin_jar(shop / "etl/delivered") == "first"
    assert "a b=c" in (shop / "etl/delivered/spark-defaults.conf").read_text()
    nightly = shop / "etl/build/nightly"
    assert not (nightly / "lib").exists()
    assert jars.manifest_of(nightly / "etl.jar")["Main-Class"] == "shop.Nightly"
    job = jars.java("-cp", f"{nightly}/etl.jar:{library}", "shop.Nightly")
    assert job.stdout == "first2\n"
