"""The profile, as `jarferry init` installs it, in real Maven."""

import shutil
from pathlib import Path

import pytest

from support import jars, maven, projects, tools
from support.projects import GROUP, dependency, pom

PARENT = f"""<parent>
    <groupId>{GROUP}</groupId><artifactId>shop</artifactId><version>1.0</version>
  </parent>"""
CLASSIFIED = """<build><plugins><plugin>
    <artifactId>maven-jar-plugin</artifactId>
    <configuration><classifier>spark3</classifier></configuration>
  </plugin></plugins></build>"""
SHADE = """<build><plugins><plugin>
    <artifactId>maven-shade-plugin</artifactId><version>3.6.1</version>
    <executions><execution><goals><goal>shade</goal></goals></execution></executions>
    <configuration><transformers>
      <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
        <mainClass>shop.Report</mainClass>
      </transformer>
    </transformers></configuration>
  </plugin></plugins></build>"""


def parent_pom(root: Path, *modules: str) -> str:
    listed = "".join(f"<module>{module}</module>" for module in modules)
    rest = f"""<packaging>pom</packaging>
  <modules>{listed}</modules>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
  </properties>
  <repositories>
    <repository><id>shop</id><url>{(root / "repository").as_uri()}</url></repository>
  </repositories>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
  </plugins></build>"""
    return pom("shop", rest=rest)


@pytest.fixture
def shop(tmp_path):
    root = projects.write_shop(tmp_path / "the shop", jars.tiny_spark(tmp_path / "spark"))
    etl = [
        dependency("zulu"),
        dependency("core"),
        dependency("annotations", scope="provided"),
        dependency("alpha", optional="true"),
        dependency("alpha", classifier="linux"),
        dependency("testkit", scope="test"),
        dependency("nightly", version="2.0-SNAPSHOT"),
        dependency("driver", scope="runtime"),
    ]
    files = {
        "pom.xml": parent_pom(root, "core", "etl", "report"),
        "core/pom.xml": pom("core", rest=PARENT),
        "etl/pom.xml": pom("etl", *etl, rest=PARENT + CLASSIFIED),
        "report/pom.xml": pom("report", dependency("core"), rest=PARENT + SHADE),
    }
    yield jars.folder(root, files | {f"report/{k}": v for k, v in projects.job("Other").items()})
    shutil.rmtree(Path.home() / ".m2/repository" / GROUP.replace(".", "/"), ignore_errors=True)


def test_a_reactor(jarferry, shop):
    jarferry("init", cwd=shop)
    # Whatever the user passes to an exec:java of their own must not reach the profile's shell.
    maven.build(shop, "package", "-T2", "-Dexec.args=absent.sh", env=jarferry.environment)
    out, shaded_out = shop / "etl/target/jarferry", shop / "report/target/jarferry"
    description = shop / "etl/target/jarferry-build.json"
    assert projects.described(description, "class_path") == [
        "zulu:1.0",
        "beneath:1.0",
        "core:1.0*",
        "alpha:1.0",
        "alpha:1.0:linux",
        "nightly:2.0-SNAPSHOT",
        "driver:1.0",
    ]
    assert projects.described(description, "provided") == ["annotations:1.0"]
    assert projects.run_thin_jar(out) == "first"
    assert not (shop / "core/target/jarferry").exists()

    archive = projects.archive_of(out)
    before = archive.stat().st_ctime_ns
    jars.folder(shop / "core", projects.core("second"))
    with open(shop / "jarferry.ini", "a") as settings:
        settings.write("[conf prod]\nspark.yarn.queue = urgent\n")
    maven.build(shop, "package", "-Djarferry.profile=prod", env=jarferry.environment)
    assert projects.run_thin_jar(out) == "second"
    assert archive.stat().st_ctime_ns == before
    assert "urgent" in (out / "spark-defaults.conf").read_text()

    # With nothing changed, the jar plugin is tempted to keep the fat jar.
    maven.build(shop, "package", env=jarferry.environment)
    assert "shop/Core.class" in jars.read(shop / "report/target/report-1.0.jar")
    assert "shop/Core.class" not in jars.read(shaded_out / "report-1.0.jar")
    assert jars.manifest_of(shaded_out / "report-1.0.jar")["Main-Class"] == "shop.Report"
    assert projects.run_thin_jar(shaded_out) == "second"


def test_an_inherited_profile_at_a_length_that_no_command_line_holds(jarferry, shop):
    names = [f"library-{number * 7 % 650:03}-{'x' * 180}" for number in range(650)]
    for name in names:
        projects.publish(shop / "repository", name)
    profile = (tools.REPOSITORY / "templates/maven-profile.xml").read_text()
    parent = parent_pom(shop, "etl").replace(
        "</project>", f"<profiles>{profile}</profiles></project>"
    )
    files = {"pom.xml": parent, "etl/pom.xml": pom("etl", *map(dependency, names), rest=PARENT)}
    jars.folder(shop, files)
    jars.folder(shop / "etl", projects.job("Etl", '"alone"'))
    maven.build(shop, "package", env=jarferry.environment)

    description = shop / "etl/target/jarferry-build.json"
    assert projects.described(description, "class_path") == [f"{name}:1.0" for name in names]
    assert projects.run_thin_jar(shop / "etl/target/jarferry") == "alone"
    assert not (shop / "target/jarferry").exists()


def test_failures_reach_the_console_and_the_profile_can_be_skipped(jarferry, shop):
    jarferry("init", "etl", cwd=shop)
    build = ("package", "--projects=core,etl")
    absent = jarferry.environment | {"JARFERRY": "/nowhere/jarferry"}
    maven.build(shop, *build, "-Djarferry.skip", env=absent)
    assert not (shop / "etl/target/jarferry").exists()
    with pytest.raises(RuntimeError, match="Cannot find /nowhere/jarferry"):
        maven.build(shop, *build, env=absent)

    etl = shop / "etl/pom.xml"
    etl.write_text(
        etl.read_text().replace(dependency("core"), dependency("core", scope="provided"))
    )
    with pytest.raises(RuntimeError) as failure:
        maven.build(shop, *build, "--quiet", env=jarferry.environment)
    description = "etl/target/jarferry-build.json"
    own = jarferry("check", "--quiet", "--build", description, cwd=shop, expect=1).stdout
    assert "shop.Core" in own
    assert all(line in str(failure.value) for line in own.splitlines()[1:])
