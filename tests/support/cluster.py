"""A real HDFS and YARN on loopback: Hadoop's mini cluster, in a JVM of its own."""

import json
import re
import shutil
import subprocess
import tempfile
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from support import maven, tools
from support.spark import QUICK_CONF, Spark, conf_arguments, run_to_end

HADOOP_VERSION = "3.4.2"
_QUICK_JVM = " ".join(tools.QUICK_JVM)

# The site's spark-defaults.conf: small containers, short waits and no second attempts.
SITE_CONF = QUICK_CONF | {
    "spark.executor.instances": "1",
    "spark.executor.memory": "640m",
    "spark.executor.defaultJavaOptions": f"{_QUICK_JVM} -Xlog:class+load:file=<LOG_DIR>/classes",
    "spark.locality.wait": "0",
    "spark.task.maxFailures": "1",
    "spark.yarn.am.extraJavaOptions": _QUICK_JVM,
    "spark.yarn.appMasterEnv.SPARK_LOCAL_IP": "127.0.0.1",
    "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
    "spark.yarn.maxAppAttempts": "1",
    "spark.yarn.report.interval": "100ms",
    "spark.yarn.scheduler.heartbeat.interval-ms": "200ms",
    "spark.yarn.scheduler.initial-allocation.interval": "50ms",
}

_LOG_SETTINGS = """\
log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d %p %c{1}: %m%n
"""


def hadoop_class_path() -> list[Path]:
    parts = ("api", "runtime", "minicluster")
    return maven.resolve(
        *(f"org.apache.hadoop:hadoop-client-{part}:{HADOOP_VERSION}" for part in parts),
        "org.slf4j:slf4j-reload4j:1.7.36",
        "org.bouncycastle:bcpkix-jdk18on:1.78.1",
        "javax.xml.bind:jaxb-api:2.3.1",
        "junit:junit:4.13.2",
        "org.mockito:mockito-core:4.11.0",
    )


@dataclass(frozen=True)
class Container:
    """What one YARN container left in its log folder."""

    folder: Path

    @property
    def launch_script(self) -> str:
        return (self.folder / "launch_container.sh").read_text()

    @property
    def is_executor(self) -> bool:
        return "YarnCoarseGrainedExecutorBackend" in self.launch_script

    @property
    def stdout(self) -> str:
        return (self.folder / "stdout").read_text(errors="replace")

    @property
    def stderr(self) -> str:
        return (self.folder / "stderr").read_text(errors="replace")

    @property
    def class_sources(self) -> dict[str, str]:
        """Where an executor's JVM says that it found each class it loaded."""
        log = (self.folder / "classes").read_text(errors="replace")
        return dict(re.findall(r"\] (\S+) source: (.*)", log))


@dataclass(frozen=True)
class Job:
    """A finished submit. In cluster mode the driver's output is in the first container's."""

    returncode: int
    stdout: str
    stderr: str
    application_id: str | None
    containers: list[Container]

    @property
    def executors(self) -> list[Container]:
        return [container for container in self.containers if container.is_executor]

    @property
    def output(self) -> str:
        """The standard output of the client and of every container."""
        return self.stdout + "".join(container.stdout for container in self.containers)

    @property
    def log(self) -> str:
        """The standard error of the client and of every container."""
        return self.stderr + "".join(container.stderr for container in self.containers)

    def check(self) -> "Job":
        """Fails, with the end of each log, unless the job succeeded."""
        if self.returncode != 0:
            logs = [self.stderr, *(container.stderr for container in self.containers)]
            ends = "\n-----\n".join(log[-5000:] for log in logs)
            raise AssertionError(f"the job exited with {self.returncode}:\n{ends}")
        return self


@dataclass(frozen=True)
class Hdfs:
    """HDFS through WebHDFS, as its superuser. Paths are absolute and have no scheme."""

    uri: str
    http_address: str
    user: str

    def request(self, method: str, path: str, op: str, data: Any = None, **query: str) -> bytes:
        encoded = urllib.parse.urlencode({"op": op, "user.name": self.user} | query)
        url = f"http://{self.http_address}/webhdfs/v1{urllib.parse.quote(path)}?{encoded}"
        return _http(method, url, data)

    def read(self, path: str) -> bytes:
        return self.request("GET", path, "OPEN")

    def write(self, path: str, content: bytes | Path) -> str:
        """Creates a file and its folders, and returns its hdfs:/// URI."""
        location = json.loads(self.request("PUT", path, "CREATE", noredirect="true"))["Location"]
        _http("PUT", location, content.read_bytes() if isinstance(content, Path) else content)
        return f"hdfs://{path}"

    def status(self, path: str) -> dict[str, Any] | None:
        """The FileStatus (length, permission, modificationTime...), or None if nothing is there."""
        try:
            return json.loads(self.request("GET", path, "GETFILESTATUS"))["FileStatus"]
        except urllib.error.HTTPError as error:
            if error.code == 404:
                return None
            raise

    def list(self, path: str) -> dict[str, dict[str, Any]]:
        """The FileStatus of each name in a folder."""
        listing = json.loads(self.request("GET", path, "LISTSTATUS"))["FileStatuses"]["FileStatus"]
        return {status["pathSuffix"]: status for status in listing}

    def read_parts(self, path: str) -> str:
        """The text that Spark wrote to a folder."""
        parts = sorted(name for name in self.list(path) if name.startswith("part-"))
        return "".join(self.read(f"{path}/{part}").decode() for part in parts)

    def delete(self, path: str) -> None:
        self.request("DELETE", path, "DELETE", recursive="true")


def _http(method: str, url: str, data: bytes | None = None) -> bytes:
    request = urllib.request.Request(url, data, {"Content-Type": "application/octet-stream"})
    request.method = method
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=120) as response:
        return response.read()


class Cluster:
    """Safe to use from several threads: the node has room for five jobs."""

    def __init__(self, folder: Path, pid: int) -> None:
        self.folder = folder
        self.pid = pid
        self.hadoop_conf = folder / "conf"
        # The NodeManager's own folders: filecache/ (public) and usercache/, and containers' logs.
        self.node_files = next(folder.glob("target/**/yarn-localDir-*"))
        self.node_logs = next(folder.glob("target/**/yarn-logDir-*"))
        self.settings = {
            setting.findtext("name", ""): setting.findtext("value", "")
            for site in self.hadoop_conf.glob("*-site.xml")
            for setting in ElementTree.parse(site).iter("property")
        }
        self.hdfs = Hdfs(
            self.settings["fs.defaultFS"],
            self.settings["dfs.namenode.http-address"],
            folder.owner(),
        )
        self.spark_conf = folder / "spark-conf"
        self.spark_conf.mkdir()
        lines = (f"{key} {value}\n" for key, value in SITE_CONF.items())
        (self.spark_conf / "spark-defaults.conf").write_text("".join(lines))

    @property
    def daemon_log(self) -> str:
        """The log of the NameNode, DataNode, ResourceManager and NodeManager so far."""
        return (self.folder / "daemons.log").read_text(errors="replace")

    def environment(self, spark: Spark, **extra: str) -> dict[str, str]:
        """A gateway machine's environment: this Spark, this cluster, and SITE_CONF as defaults."""
        site = {"HADOOP_CONF_DIR": str(self.hadoop_conf), "SPARK_CONF_DIR": str(self.spark_conf)}
        return spark.environment(**site | extra)

    def submit(
        self, spark: Spark, mode: str, *arguments: str | Path, cwd: Path | None = None
    ) -> Job:
        """Runs spark-submit on YARN. SITE_CONF holds even beside a --properties-file."""
        where = ["--master", "yarn", "--deploy-mode", mode]
        command = [spark.home / "bin/spark-submit", *where, *conf_arguments(SITE_CONF), *arguments]
        return self.run(*command, env=self.environment(spark), cwd=cwd)

    def run(self, *command: str | Path, env: Mapping[str, str], cwd: Path | None = None) -> Job:
        """Runs any command that submits one application, such as jarferry submit."""
        return self.job(run_to_end(command, env, cwd, timeout=300))

    def job(self, result: subprocess.CompletedProcess[str]) -> Job:
        """Finds the containers of the application that a finished command's log names."""
        named = re.search(r"application_\d+_\d+", result.stderr)
        application = named[0] if named else None
        # A container that YARN took back before it started has a folder but no output.
        outputs = sorted(self.node_logs.glob(f"{application}/container_*/stderr"))
        containers = [Container(output.parent) for output in outputs]
        return Job(result.returncode, result.stdout, result.stderr, application, containers)


@contextmanager
def daemons(program: str, folder: Path, *options: str) -> Iterator[int]:
    """Runs a Java source file beside this one on Hadoop's jars, and yields its process ID."""
    class_path = maven.join(hadoop_class_path())
    (folder / "log4j.properties").write_text(_LOG_SETTINGS)
    command = [
        tools.jdk("java"),
        *tools.QUICK_JVM,
        "-Xmx1g",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-Djava.net.preferIPv4Stack=true",
        f"-Djava.io.tmpdir={folder}",
        f"-Dlog4j.configuration={(folder / 'log4j.properties').as_uri()}",
        f"--class-path={class_path}:{folder}",
        *options,
        Path(__file__).with_name(program),
        folder,
    ]
    with (
        open(folder / "daemons.log", "w") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=tools.java_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        if "ready\n" not in process.stdout:
            reason = (folder / "daemons.log").read_text()[-6000:]
            raise RuntimeError(f"the mini cluster did not start:\n{reason}")
        yield process.pid


@contextmanager
def running() -> Iterator[Cluster]:
    """Starts a cluster. It ends with the block, or with this process, and leaves no files."""
    folder = Path(tempfile.mkdtemp(prefix="jarferry-cluster-"))
    try:
        with daemons("MiniCluster.java", folder) as pid:
            yield Cluster(folder, pid)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
