"""Ten times the usual size, and large inputs that nothing was tuned on."""

import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

from bench.bench_pack import MEMORY_LIMIT_MB, first_pack
from bench.harness import Bench, Side, remove
from bench.rows import Row, duration, memory, within
from support import example, jars, maven, tools
from support.spark import SPARK3

USUAL, TENFOLD = 300, 3000

HADOOP_UNZIP = """
public class Unzip {
    public static void main(String[] words) throws Exception {
        org.apache.hadoop.fs.FileUtil.unZip(new java.io.FileInputStream(words[0]), new java.io.File(words[1]));
    }
}"""


def _libraries(folder: Path) -> list[Path]:
    """Each has 1.5 MB in 300 entries, and a class that the application calls."""
    chance = random.Random(1)
    filler = {f"org/libraryXXXX/impl/Part{n}.class": chance.randbytes(4800) for n in range(299)}
    template = jars.jar(folder / "template", filler).read_bytes()
    entry = "package org.library{:04}; public class Entry {{ public static void call() {{}} }}"
    entries = jars.classes(*map(entry.format, range(TENFOLD)))
    paths = [folder / f"library{n}-1.0.jar" for n in range(TENFOLD)]
    for number, (path, name) in enumerate(zip(paths, entries, strict=True)):
        path.write_bytes(template.replace(b"libraryXXXX", b"library%04d" % number))
        with zipfile.ZipFile(path, "a") as jar:
            jar.writestr(name, entries[name])
    for count in (USUAL, TENFOLD):
        calls = "".join(f"org.library{n:04}.Entry.call();" for n in range(count))
        jars.jar(folder / f"app{count}.jar", jars.main_class(body=calls, against=entries))
    return paths


def _unpack_with_hadoop(bench: Bench, archive: Path, libraries: list[Path]) -> None:
    source, unpacked = bench.scratch / "Unzip.java", bench.scratch / "unpacked"
    source.write_text(HADOOP_UNZIP)
    bench.run(tools.jdk("java"), "-cp", f"{SPARK3.home}/jars/*", source, archive, unpacked)
    if any((unpacked / "lib" / jar.name).read_bytes() != jar.read_bytes() for jar in libraries):
        raise RuntimeError("Hadoop unpacked other bytes")
    remove(unpacked)


def bench_tenfold(bench: Bench) -> Iterator[Row]:
    libraries = _libraries(bench.scratch / "in")
    out = bench.scratch / "out"

    def pack(count: int) -> list[str | Path]:
        listing = bench.scratch / f"class-path-{count}"
        listing.write_text(maven.join(libraries[:count]))
        inputs = [f"in/app{count}.jar", f"--class-path=@{listing}", f"--spark-home={SPARK3.home}"]
        return [bench.jarferry, "pack", *inputs, "--out", out]

    # Linear means: no worse than copying, whose own time is not linear once the disk joins in.
    copy = bench.scratch / "copy"
    twice: list[str | Path] = ["cat", *libraries, *libraries, *SPARK3.jars]
    usual, tenfold, cat = bench.compare(
        first_pack(bench, pack(USUAL), out),
        first_pack(bench, pack(TENFOLD), out),
        Side("cat", twice, stdout=copy, after=copy.unlink),
        runs=3,
    )
    usual.name, cat.name = f"{USUAL} jars", "cat of the same bytes"
    bench.run(*pack(TENFOLD))
    (archive,) = out.glob("spark-libs-*.zip")
    size = f"{TENFOLD} jars, {archive.stat().st_size / 2**30:.1f} GiB archive"
    _unpack_with_hadoop(bench, archive, libraries)
    (again,) = bench.compare(Side("pack again", pack(TENFOLD)))

    yield within(f"First pack, {size}", tenfold, usual, times=10)
    yield within(f"First pack, {size}", tenfold, cat)
    yield memory(f"Memory, first pack, {size}", tenfold, megabytes=MEMORY_LIMIT_MB)
    yield Row(f"Pack with no change, {size}", duration(again.seconds))


def bench_one_huge_jar(bench: Bench) -> Iterator[Row]:
    """The largest jar that Spark jobs commonly have."""
    bundle = maven.jar("software.amazon.awssdk:bundle:2.29.52")
    built, out = example.build(SPARK3), bench.scratch / "out"
    inputs: list[str | Path] = [*built.pack_arguments, "--class-path", bundle]
    pack: list[str | Path] = [bench.jarferry, "pack", *inputs, "--spark-home", SPARK3.home, "--out"]
    first, again = bench.compare(
        first_pack(bench, [*pack, out], out), Side("pack again", [*pack, "kept"]), runs=3
    )
    with zipfile.ZipFile(bundle) as jar:
        size = f"one jar of {bundle.stat().st_size / 1e6:.0f} MB, {len(jar.filelist):,} entries"
    yield Row(f"First pack, {size}", duration(first.seconds))
    yield Row(f"Pack with no change, {size}", duration(again.seconds))
    yield memory(f"Memory, first pack, {size}", first, megabytes=MEMORY_LIMIT_MB)
