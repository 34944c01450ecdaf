"""Whole builds after an edit: with jarferry, with no packaging, and with a fat-jar plugin."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bench import fat_jar, warehouse
from bench.harness import Bench, Side, remove
from bench.rows import Row, faster, within
from support import jars, maven, projects, tools
from support.projects import GROUP

SPARK_SQL = f"org.apache.spark:spark-sql_{warehouse.SPARK.scala}:{warehouse.SPARK.version}"
JOB_SOURCE = "job/src/main/java/com/example/warehouse/Warehouse.java"


class Project:
    """The warehouse job and a sibling module, under some build files."""

    def __init__(self, bench: Bench, name: str, files: Mapping[str, str]) -> None:
        self.name = name
        self.root = jars.folder(bench.scratch / name, files)
        self._source = Path(__file__).with_name("Warehouse.java").read_text()
        self._revision = 0
        self.edit_job()
        self.edit_sibling()

    def edit_job(self) -> None:
        self._revision += 1
        text = self._source.replace("REVISION = 0;", f"REVISION = {self._revision};")
        jars.folder(self.root, {JOB_SOURCE: text})

    def edit_sibling(self) -> None:
        self._revision += 1
        jars.folder(self.root / "core", projects.core(f"revision {self._revision}"))

    def adopt(self, bench: Bench) -> "Project":
        (self.root / "jarferry.ini").write_text(f"[spark]\nhome = {warehouse.SPARK.home}\n")
        bench.run(bench.jarferry, "init", cwd=self.root)
        return self


def _compare(
    bench: Bench,
    work: str,
    command: Sequence[str | Path],
    builds: tuple[Project, Project, Project],
    out: str,
    times: float,
    runs: int,
) -> Iterator[Row]:
    ours, plain, fat = builds
    archive = projects.archive_of(ours.root / out)
    written = archive.stat().st_ctime_ns
    both = (ours, plain)
    sides = [Side(each.name, command, each.root, before=each.edit_job) for each in both]
    sides += [
        Side(each.name, command, each.root, before=each.edit_sibling, runs=5) for each in both
    ]
    fat_side = Side(
        fat.name,
        command,
        fat.root,
        before=fat.edit_job,
        after=lambda: remove(*fat.root.glob("job/**/job-1.0*.jar")),
        runs=1,
        warm_up=False,
    )
    job, plain_job, sibling, plain_sibling, fat_job = bench.compare(*sides, fat_side, runs=runs)
    if archive.stat().st_ctime_ns != written:
        raise RuntimeError("an edit touched the archive")
    yield within(f"{work} after a code edit", job, plain_job, times=times)
    # Here the build itself compiles next to nothing, so the row has no target.
    row = within(f"{work} after an edit to a sibling module", sibling, plain_sibling, times=times)
    yield replace(row, target="", met=None)
    yield faster(f"{work} after a code edit, against a fat jar", job, fat_job)


def _gradle_files(head: str = "", tail: str = "") -> dict[str, str]:
    libraries = "\n".join(f"implementation '{each}'" for each in warehouse.COORDINATES)
    excluded = [each.split(":") for each in warehouse.EXCLUDE]
    exclusions = "\n".join(
        f"exclude group: '{group}', module: '{name}'" for group, name in excluded
    )
    return {
        "settings.gradle": "include 'core', 'job'\n",
        "gradle.properties": "org.gradle.jvmargs=-Xmx2g\nversion=1.0\n",
        "core/build.gradle": "plugins { id 'java-library' }\n",
        "job/build.gradle": f"""{head}
            plugins {{ id 'java' }}
            repositories {{ mavenCentral() }}
            configurations.implementation {{ {exclusions} }}
            dependencies {{
                compileOnly '{SPARK_SQL}'
                implementation project(':core')
                {libraries}
            }}
            {tail}""",
    }


_SHADOW_HEAD = f"""buildscript {{
    repositories {{ mavenCentral() }}
    dependencies {{ classpath 'com.gradleup.shadow:shadow-gradle-plugin:{fat_jar.SHADOW_VERSION}' }}
}}"""
_SHADOW_TAIL = """apply plugin: 'com.gradleup.shadow'
shadowJar { zip64 = true; mergeServiceFiles() }"""


def bench_gradle(bench: Bench) -> Iterator[Row]:
    """With a warm daemon, and Gradle's defaults otherwise."""
    # A home of its own, so that --stop ends no one else's daemon.
    home = tools.ROOT / "gradle-home-builds"
    gradle = [str(tools.tool("gradle9") / "bin/gradle"), "--quiet", f"--gradle-user-home={home}"]
    bench.cleanup.callback(bench.run, *gradle, "--stop")
    ours = Project(bench, "jarferry", _gradle_files()).adopt(bench)
    plain = Project(bench, "no packaging", _gradle_files())
    fat = Project(bench, "Shadow", _gradle_files(_SHADOW_HEAD, _SHADOW_TAIL))
    bench.run(*gradle, "jar", cwd=fat.root)
    for project in (ours, plain) * 5:
        project.edit_job()
        bench.run(*gradle, "assemble", cwd=project.root)
    command = [*gradle, "--offline", "assemble"]
    out = "job/build/jarferry"
    yield from _compare(
        bench, "gradle assemble", command, (ours, plain, fat), out, times=1.15, runs=11
    )


def _maven_files(plugin: str = "") -> dict[str, str]:
    def module(name: str, *dependencies: str, plugin: str = "") -> str:
        rest = f"""<properties><maven.compiler.release>17</maven.compiler.release></properties>
          <build><plugins>
            <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
            <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
            {plugin}
          </plugins></build>"""
        return projects.pom(name, *dependencies, rest=rest)

    group, name, version = SPARK_SQL.split(":")
    spark = projects.dependency(name, groupId=group, version=version, scope="provided")
    libraries = maven.dependencies_xml(
        [f"{GROUP}:core:1.0", *warehouse.COORDINATES], warehouse.EXCLUDE
    )
    modules = (
        "<packaging>pom</packaging><modules><module>core</module><module>job</module></modules>"
    )
    return {
        "pom.xml": projects.pom("warehouse", rest=modules),
        "core/pom.xml": module("core"),
        "job/pom.xml": module("job", libraries, spark, plugin=plugin),
    }


def bench_maven(bench: Bench) -> Iterator[Row]:
    bound = "<executions><execution><goals><goal>shade</goal></goals></execution></executions>"
    shade = fat_jar.SHADE_PLUGIN.replace("</plugin>", f"{bound}</plugin>")
    ours = Project(bench, "jarferry", _maven_files()).adopt(bench)
    plain = Project(bench, "no packaging", _maven_files())
    fat = Project(bench, "maven-shade", _maven_files(shade))
    bench.run(*maven.MVN, "package", cwd=ours.root)
    bench.run(
        *maven.MVN, f"org.apache.maven.plugins:maven-shade-plugin:{fat_jar.SHADE_VERSION}:help"
    )
    command = ["mvn", "--offline", "--quiet", "package"]
    out = "job/target/jarferry"
    yield from _compare(bench, "mvn package", command, (ours, plain, fat), out, times=1.5, runs=5)
