"""The fat-jar plugins as peers. Each merges classes that are already compiled, and no more."""

from collections.abc import Sequence
from pathlib import Path

from bench import warehouse
from bench.harness import Bench, Side, remove
from bench.warehouse import Warehouse
from support import maven, tools

SHADE_VERSION = "3.6.1"
SHADOW_VERSION = "9.2.2"

SHADE_PLUGIN = f"""
<plugin>
  <artifactId>maven-shade-plugin</artifactId>
  <version>{SHADE_VERSION}</version>
  <configuration>
    <createDependencyReducedPom>false</createDependencyReducedPom>
    <filters><filter>
      <artifact>*:*</artifact>
      <excludes>
        <exclude>META-INF/*.SF</exclude>
        <exclude>META-INF/*.DSA</exclude>
        <exclude>META-INF/*.RSA</exclude>
      </excludes>
    </filter></filters>
    <transformers>
      <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
    </transformers>
  </configuration>
</plugin>"""

_SHADOW_BUILD = f"""
buildscript {{
    repositories {{ mavenCentral() }}
    dependencies {{ classpath 'com.gradleup.shadow:shadow-gradle-plugin:{SHADOW_VERSION}' }}
}}
apply plugin: 'java'
apply plugin: 'com.gradleup.shadow'
dependencies {{ implementation files(file('class-path').readLines()) }}
shadowJar {{
    from 'classes'
    zip64 = true
    filesMatching('META-INF/services/**') {{ duplicatesStrategy = DuplicatesStrategy.INCLUDE }}
    mergeServiceFiles()
}}
"""


def _discard(fat_jar: Path, least_bytes: float = 150e6) -> None:
    if fat_jar.stat().st_size < least_bytes:
        raise RuntimeError(f"{fat_jar} is too small to hold the dependencies")
    remove(fat_jar)


def shade(bench: Bench, job: Warehouse, runs: int) -> Side:
    dependencies = maven.dependencies_xml(warehouse.COORDINATES, warehouse.EXCLUDE)
    return shade_classes(bench, job.classes, dependencies, runs)


def shade_classes(
    bench: Bench,
    classes: Path,
    dependencies: str,
    runs: int,
    relocated: Sequence[str] = (),
    least_bytes: float = 150e6,
) -> Side:
    """`dependencies` is XML, and `relocated` lists packages."""
    rule = "<relocation><pattern>{0}</pattern><shadedPattern>x.{0}</shadedPattern></relocation>"
    rules = f"<relocations>{''.join(map(rule.format, relocated))}</relocations>"
    plugin = SHADE_PLUGIN.replace("<filters>", f"{rules if relocated else ''}<filters>")
    project = bench.scratch / "shade"
    (project / "target").mkdir(parents=True)
    (project / "target/classes").symlink_to(classes)
    (project / "pom.xml").write_text(f"""<project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>com.example</groupId><artifactId>warehouse</artifactId><version>1.0</version>
      <dependencies>{dependencies}</dependencies>
      <build><plugins>
        <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
        {plugin}
      </plugins></build>
    </project>""")
    maven.run(project, "jar:help", "shade:help")
    return Side(
        "maven-shade",
        ["mvn", "--offline", "--quiet", "jar:jar", "shade:shade"],
        cwd=project,
        after=lambda: _discard(project / "target/warehouse-1.0.jar", least_bytes),
        runs=runs,
        warm_up=False,
    )


def shadow(bench: Bench, job: Warehouse, runs: int) -> Side:
    """With a warm daemon, which is how developers meet it."""
    project = bench.scratch / "shadow"
    project.mkdir()
    (project / "classes").symlink_to(job.classes)
    (project / "class-path").write_text("\n".join(map(str, job.class_path)))
    (project / "settings.gradle").write_text("rootProject.name = 'warehouse'\n")
    (project / "gradle.properties").write_text("org.gradle.jvmargs=-Xmx2g\n")
    (project / "build.gradle").write_text(_SHADOW_BUILD)
    # A home of its own, so that --stop ends no one else's daemon.
    home = tools.ROOT / "gradle-home-shadow"
    gradle = [str(tools.tool("gradle9") / "bin/gradle"), "--quiet", f"--gradle-user-home={home}"]
    bench.cleanup.callback(bench.run, *gradle, "--stop")
    bench.run(*gradle, "help", cwd=project)
    return Side(
        "Shadow",
        [*gradle, "--offline", "shadowJar"],
        cwd=project,
        after=lambda: _discard(project / "build/libs/warehouse-all.jar"),
        runs=runs,
    )
