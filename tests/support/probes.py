"""A job in Java and Scala that needs newer libraries than Spark 3.5 has, and its right answers."""

import hashlib
import json
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support import jars, maven, tools
from support.spark import SPARK3

SOURCES = tools.REPOSITORY / "tests/real/isolation"
MAIN_CLASS = "com.example.probes.ProbeJob"
COORDINATES = [
    "com.google.cloud:google-cloud-storage:2.55.0",
    "com.google.guava:guava:33.4.8-jre",
    "com.fasterxml.jackson.core:jackson-core:2.19.2",
    "com.fasterxml.jackson.core:jackson-databind:2.19.2",
    "com.fasterxml.jackson.datatype:jackson-datatype-jsr310:2.19.2",
    "com.fasterxml.jackson.module:jackson-module-scala_2.12:2.19.2",
    "com.google.code.gson:gson:2.13.1",
    "org.apache.commons:commons-lang3:3.18.0",
]
ANSWERS = {
    "guava": "[a0, b1] example.co.uk",
    "jackson": '{"due_on":"2024-02-29"} 1',
    "gson": "Ada",
    "lang3": "5 part",
    "storage": "5 hello",
    "scala-json": "2 Basket(Ada,List(tea, jam))",
    "scala-reflection": "true Holder([a, b])",
    "encoders": "[jam, tea]",
    "spark-json": '{"name":"com.google.common.collect.ImmutableList"}',
}


def class_path() -> list[Path]:
    return maven.resolve(*COORDINATES)


def application() -> Path:
    """Compiled by javac and by Spark's own Scala compiler, and only after the sources change."""
    java, scala = SOURCES / "Probes.java", SOURCES / "ProbeJob.scala"
    request = repr((java.read_text(), scala.read_text(), COORDINATES, SPARK3.version))
    jar = tools.ROOT / "probes" / hashlib.sha256(request.encode()).hexdigest()[:16] / "probes.jar"
    with tools.locked("probes"), tempfile.TemporaryDirectory() as scratch:
        if not jar.exists():
            options = ["-cp", maven.join([Path(scratch), *class_path(), *SPARK3.jars])]
            options += ["-d", scratch, "-nowarn"]
            tools.run(tools.jdk("javac"), "-proc:none", *options, java)
            scalac = ["-cp", maven.join(SPARK3.jars), "scala.tools.nsc.Main"]
            tools.run(tools.jdk("java"), *tools.QUICK_JVM, *scalac, *options, scala)
            files = sorted(Path(scratch).rglob("*.class"))
            classes = {str(file.relative_to(scratch)): file.read_bytes() for file in files}
            whole = jars.jar(jar.with_suffix(".new"), classes, manifest={"Main-Class": MAIN_CLASS})
            whole.replace(jar)
    return jar


def answers(output: str) -> dict[str, str]:
    lines = [line.removeprefix("probe ") for line in output.splitlines() if line[:6] == "probe "]
    return dict(line.split(": ", 1) for line in lines)


class _OneObject(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        described = {"bucket": "bucket", "name": "greeting", "size": "5", "generation": "1"}
        body = b"hello" if "alt=media" in self.path else json.dumps(described).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def storage_server() -> Iterator[str]:
    """The URL of a loopback server that holds the one object that the job reads."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _OneObject) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
