"""From an installed jarferry to a job that runs, the way a new user gets there."""

import shutil
from pathlib import Path

import pytest

from support import example, jars, maven, projects, tools
from support.spark import QUICK_CONF, SPARK3, conf_arguments

SPARK_SQL = f"org.apache.spark:spark-sql_2.12:{SPARK3.version}"
SPARKS_OWN = ("spark-core", "spark-sql", "scala-", "hadoop-")
JSOUP = "org.jsoup:jsoup:1.18.3"

GREETER = {
    "src/main/java/Greeter.java": """\
import java.util.Arrays;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

public class Greeter {
    public static void main(String[] arguments) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
            System.out.println(spark.parallelize(Arrays.asList("<b>ferried</b>"))
                    .map(html -> org.jsoup.Jsoup.parse(html).text()).first());
        }
    }
}
""",
    "settings.gradle": "rootProject.name = 'greeter'\n",
    # The hand-made style: Spark as an ordinary dependency, copied jars and a typed Class-Path.
    "build.gradle": f"""\
apply plugin: 'java'
version = '1.0'
repositories {{ mavenCentral() }}
dependencies {{
    implementation '{SPARK_SQL}'
    implementation '{JSOUP}'
}}
task copyJars(type: Copy) {{
    from configurations.runtimeClasspath
    into 'build/libs/dependencies'
}}
jar {{
    dependsOn copyJars
    manifest {{
        attributes 'Main-Class': 'Greeter', 'Class-Path': 'dependencies/jsoup-1.18.3.jar'
    }}
}}
""",
    "pom.xml": projects.pom(
        "greeter",
        maven.dependencies_xml([SPARK_SQL, JSOUP]),
        rest="""<properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
  </properties>""",
    ),
}


def make(folder: Path, *targets: str) -> None:
    tools.run("make", "--silent", "--jobs=2", *targets, cwd=folder)


def install(source: Path, prefix: Path) -> Path:
    options = ["--quiet", "--disable-dependency-tracking", "CFLAGS=-O0", f"--prefix={prefix}"]
    tools.run("./configure", *options, cwd=source)
    make(source, "install")
    return prefix


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """This working tree as a git URL serves it, installed in ../prefix, after `make release`."""
    scratch = tmp_path_factory.mktemp("clone")
    tools.run("git", "init", "--bare", scratch / "origin")
    git = ["git", f"--git-dir={scratch}/origin", "--work-tree=."]
    git += ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false"]
    tools.run(*git, "add", "--all", cwd=tools.REPOSITORY)
    tools.run(*git, "commit", "--message=The working tree", cwd=tools.REPOSITORY)
    source = scratch / "jarferry"
    tools.run("git", "clone", (scratch / "origin").as_uri(), source)
    tools.run("autoreconf", "--install", cwd=source)
    install(source, scratch / "prefix")
    make(source, "release")
    return source


@pytest.fixture(params=["git", "tarball", "deb"])
def prefix(request, clone, tmp_path):
    if request.param == "git":
        return clone.with_name("prefix")
    if request.param == "tarball":
        (tarball,) = clone.glob("jarferry-*.tar.gz")
        source = tmp_path / tarball.name.removesuffix(".tar.gz")
        tools.run("tar", "-xf", tarball, cwd=tmp_path)
        install(source, tmp_path / "prefix")
        shutil.rmtree(source)
        return tmp_path / "prefix"
    (package,) = clone.glob("jarferry_*.deb")
    assert "libzip" in tools.run("dpkg-deb", "--field", package, "Depends").stdout
    tools.run("apt-get", "install", "--simulate", package)
    tools.run("dpkg-deb", "--extract", package, tmp_path / "root")
    return tmp_path / "root/usr"


def test_an_installed_copy_converts_a_hand_made_build(prefix, gradle, jarferry, tmp_path):
    project = jars.folder(tmp_path / "greeter", GREETER)
    env = jarferry.environment | {"SPARK_HOME": str(SPARK3.home)}
    env["PATH"] = f"{prefix}/bin:{env['PATH']}"
    del env["JARFERRY"]

    assert "writes a Class-Path" in tools.run("jarferry", "init", cwd=project, env=env).stdout
    gradle.run(project, "build", env=env)
    maven.build(project, "package", env=env)

    for out in (project / "build/jarferry", project / "target/jarferry"):
        tools.run("jarferry", "verify", out, env=env)
        shipped = [jar.name for jar in out.glob("lib/*")]
        assert "jsoup-1.18.3.jar" in shipped
        assert not [name for name in shipped if name.startswith(SPARKS_OWN)]
        assert "dependencies/" not in jars.manifest_of(out / "greeter-1.0.jar")["Class-Path"]
        job = SPARK3.run_local(out / "greeter-1.0.jar")
        assert job.stdout == "ferried\n", job.stderr[-5000:]

    installed = ["jarferry/gradle/try.gradle", "bash-completion/completions/jarferry"]
    installed += ["man/man1/jarferry.1*", "man/man5/jarferry.ini.5*"]
    assert all(list(prefix.glob(f"share/{pattern}")) for pattern in installed)


def test_the_example_releases_the_same_archive_from_both_builds(gradle, jarferry, tmp_path):
    project = tmp_path / "call-report"
    generated = shutil.ignore_patterns(
        "target", "build", "release", "gradle", ".gradle", "jarferry.mk"
    )
    shutil.copytree(example.PROJECT, project, ignore=generated)
    env = gradle.environment(jarferry.environment) | {"SPARK_HOME": str(SPARK3.home)}
    env["MAVEN_OPTS"] = " ".join(tools.QUICK_JVM)
    with tools.locked("maven"):
        tools.run("make", "release", "RELEASE_FORMAT=tar.zst", cwd=project, env=env)
    gradle.run(project, "build", env=env)

    def archive(out):
        (entry,) = (
            each for each in jarferry.record(out)["files"] if each["role"] == "yarn-archive"
        )
        return entry

    assert archive(project / "build/jarferry") == archive(project / "target/jarferry")
    assert (project / "pom.xml").read_bytes() == (example.PROJECT / "pom.xml").read_bytes()

    tools.run("tar", "-xf", project / "release/call-report-1.0.tar.zst", cwd=tmp_path)
    shutil.rmtree(project)
    unpacked = tmp_path / "call-report-1.0"
    jarferry("verify", unpacked)
    assert f"{unpacked}/spark-libs-" in jarferry("conf", unpacked, env=SPARK3.environment()).stdout
    options = ["--master", "local[2]", *conf_arguments(QUICK_CONF)]
    arguments = [example.INPUT, tmp_path / "result"]
    jarferry("submit", unpacked, *options, "--", *arguments, env=SPARK3.environment())
    assert example.local_report(tmp_path / "result") == example.REPORT
