"""What a YARN node does with pack's outputs, with Java's own zip reader."""

import shutil
from pathlib import Path

from support import jars

# YARN unpacks from a stream, which rejects what ZipFile would hide.
UNZIP = """
import java.nio.file.*;
import java.util.zip.*;
public class Unzip {
    public static void main(String[] words) throws Exception {
        for (int i = 0; i < words.length; i += 2) {
            try (ZipInputStream in = new ZipInputStream(Files.newInputStream(Paths.get(words[i])))) {
                for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
                    Path target = Paths.get(words[i + 1], entry.getName());
                    System.out.println(entry.getName());
                    Files.createDirectories(entry.isDirectory() ? target : target.getParent());
                    if (!entry.isDirectory()) Files.copy(in, target);
                }
            }
        }
    }
}"""


def unzip(scratch: Path, *pairs: Path) -> list[str]:
    """Unpacks ZIP, FOLDER, ZIP, FOLDER... with ZipInputStream. Returns the names in its order."""
    tool = jars.jar(scratch / "unzip.jar", jars.classes(UNZIP))
    result = jars.java("-cp", tool, "Unzip", *pairs)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def container(out: Path, folder: Path) -> Path:
    """Lays out a container's working folder for the single layout, and returns its __app__.jar."""
    pairs = []
    for pattern, link in [("spark-libs-*.zip", "__spark_libs__"), ("modules-*.zip", "modules")]:
        pairs += [path for archive in out.glob(pattern) for path in (archive, folder / link)]
    unzip(folder, *pairs)
    (thin_jar,) = out.glob("*.jar")
    return Path(shutil.copy(thin_jar, folder / "__app__.jar"))
