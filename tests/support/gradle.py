"""Real Gradle, with a home of its own so that stopping its daemon ends no one else's."""

import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import tools
from support.spark import run_to_end


@dataclass(frozen=True)
class Gradle:
    name: str
    home: Path

    @property
    def program(self) -> Path:
        return tools.tool(self.name) / "bin/gradle"

    def environment(self, base: Mapping[str, str]) -> dict[str, str]:
        """Makes this Gradle the one on the PATH."""
        return dict(base) | {
            "JAVA_HOME": str(tools.tool("jdk17")),
            "GRADLE_USER_HOME": str(self.home),
            "GRADLE_OPTS": " ".join(tools.QUICK_JVM),
            "PATH": f"{self.program.parent}:{base['PATH']}",
        }

    def run(self, project: Path, *arguments: str | Path, env: Mapping[str, str]) -> str:
        """Returns the console's text, and raises if the build fails."""
        result = self.attempt(project, *arguments, env=env)
        if result.returncode != 0:
            raise RuntimeError(f"{self.name} failed:\n{result.stdout}{result.stderr}")
        return result.stdout + result.stderr

    def attempt(
        self, project: Path, *arguments: str | Path, env: Mapping[str, str]
    ) -> subprocess.CompletedProcess[str]:
        command = [self.program, "--console=plain", *arguments]
        return run_to_end(command, self.environment(env), project, timeout=600)


@contextmanager
def running(name: str) -> Iterator[Gradle]:
    """One daemon serves every build until the block ends."""
    gradle = Gradle(name, tools.ROOT / f"{name}-home")
    with tools.locked(gradle.home.name):
        gradle.home.mkdir(exist_ok=True)
        jvm = " ".join([*tools.QUICK_JVM, "-Xmx1g"])
        (gradle.home / "gradle.properties").write_text(f"org.gradle.jvmargs={jvm}\n")
        try:
            yield gradle
        finally:
            gradle.attempt(gradle.home, "--stop", env=tools.java_environment())
