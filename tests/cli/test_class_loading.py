"""A real JVM loads the job from the output folder and from a container's, and sees the same."""

import struct
import zipfile

import pytest

from support import jars, node

PRINT_RESOURCES = """
    for (String name : arguments)
        for (java.net.URL url : java.util.Collections.list(App.class.getClassLoader().getResources(name)))
            System.out.print(new java.util.Scanner(url.openStream()).nextLine() + " ");
"""


@pytest.fixture
def run_everywhere(jarferry, tmp_path):
    def run(*arguments):
        places = [jarferry.out / "app-1.0.jar", node.container(jarferry.out, tmp_path / "node")]
        driver, executor = (jars.java("-jar", place, *arguments) for place in places)
        assert (driver.stderr, executor.stderr) == ("", "")
        assert driver.stdout == executor.stdout
        return driver.stdout.split()

    return run


def which(text):
    return jars.classes(
        f'package same; public class Which {{ public static String is() {{ return "{text}"; }} }}'
    )


def test_every_copy_of_a_shared_resource_is_visible(pack, app, tmp_path, run_everywhere):
    names = ["reference.conf", "META-INF/services/java.sql.Driver", "META-INF/Log4j2Plugins.dat"]
    jars.jar(app, jars.main_class(body=PRINT_RESOURCES))
    libraries = [jars.jar(tmp_path / f"{x}.jar", dict.fromkeys(names, f"#{x}")) for x in "za"]
    summary = pack(*libraries).stdout
    assert run_everywhere(*names) == ["#z", "#a"] * 3
    assert [name for name in names if name in summary] == []


def test_the_builds_order_wins(pack, app, tmp_path, run_everywhere):
    body = 'System.out.print(same.Which.is() + " ");' + PRINT_RESOURCES
    jars.jar(app, jars.main_class(body=body, against=which("z")))
    z, a = (jars.jar(tmp_path / f"{x}.jar", which(x), {"log4j2.properties": x}) for x in "za")
    pack(z, jars.folder(tmp_path / "core", which("m") | {"log4j2.properties": "m"}), a)
    assert run_everywhere("log4j2.properties") == ["z", "z", "m", "a"]


def test_a_multi_release_jar_stays_one(pack, app, tmp_path, run_everywhere):
    jars.jar(app, jars.main_class(body="System.out.print(same.Which.is());", against=which("z")))
    newer = {f"META-INF/versions/11/{name}": data for name, data in which("a").items()}
    pack(jars.jar(tmp_path / "m.jar", which("z"), newer, manifest={"Multi-Release": "true"}))
    assert run_everywhere() == ["a"]


def test_a_dependency_sees_the_application(pack, app, tmp_path, run_everywhere):
    library = jars.classes(
        """package callback; public class Loader {
            public static Object load(String name) throws Exception { return Class.forName(name); } }"""
    )
    body = 'System.out.print(callback.Loader.load("demo.App"));'
    jars.jar(app, jars.main_class(body=body, against=library))
    pack(jars.jar(tmp_path / "loader.jar", library))
    assert run_everywhere() == ["class", "demo.App"]


def test_jars_of_any_name_load(pack, app, tmp_path, run_everywhere):
    names = [
        "a b",
        "a%20b",
        "a#b",
        "a,b",
        "数据",
        "模型",
        "-rf",
        "A B",
        "x" * 240,
        "a;b",
        "$(id)",
        ".",
    ]
    paths = [tmp_path / "my jars #1, 100% 库" / f"{name}.jar" for name in names]
    paths += [tmp_path / group / "util-1.0.jar" for group in ("one", "two")]
    paths += [tmp_path / "n-1.jar", tmp_path / "n-1-linux-x86_64.jar", tmp_path / "app-1.0.JAR"]
    paths += [tmp_path / "classes.zip", tmp_path / "no-suffix"]
    jars.jar(app, jars.main_class(body=PRINT_RESOURCES))
    pack(*(jars.jar(path, {"id": str(number)}) for number, path in enumerate(paths)))
    assert run_everywhere("id") == [str(number) for number in range(len(paths))]


def test_two_thousand_jars_load(pack, app, tmp_path, run_everywhere):
    folder = tmp_path / ("long-folder-name-" * 8)
    paths = [jars.jar(folder / f"library-{n}.jar", {"id": str(n)}) for n in range(2000)]
    (tmp_path / "list").write_text(":".join(map(str, paths)))
    jars.jar(app, jars.main_class(body=PRINT_RESOURCES))
    pack("@list")
    assert run_everywhere("id") == [str(number) for number in range(2000)]


def with_launch_script(path):
    path.write_bytes(b'#!/bin/sh\nexec java -jar "$0" # PK\x03\x04\n' + path.read_bytes())


def with_trailing_bytes(path):
    path.write_bytes(path.read_bytes() + b"\0" * 100)


def with_comment(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = b"built by \xff hand"


def with_an_earlier_entry_of_the_same_name(path):
    entries = jars.read(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("id", "hidden")
        for name, data in entries.items():
            archive.writestr(name, data)


def with_data_descriptors(path):
    class Pipe:
        def __init__(self, file):
            self.write, self.flush = file.write, file.flush

    entries = jars.read(path)
    with (
        open(path, "wb") as file,
        zipfile.ZipFile(Pipe(file), "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, data in entries.items():
            archive.writestr(name, data)


def with_zip64(path):
    with zipfile.ZipFile(path, "a") as archive:
        for number in range(66000):
            archive.writestr(f"many/{number}", "")


def with_alignment_padding(path):
    """Android's tools pad the extra field with zeros."""
    entries = jars.read(path)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.extra = struct.pack("<HH", 0xCAFE, 0) + b"\0\0\0"
            archive.writestr(entry, data)


def with_an_overflowed_entry_count(path):
    """Tools from before zip64 let the 16-bit count wrap, so Java counts for itself."""
    with_zip64(path)
    data = path.read_bytes()
    end = data.rindex(b"PK\6\6")
    count, size, offset = struct.unpack_from("<QQQ", data, end + 32)
    record = struct.pack("<4s4xHHII2x", b"PK\5\6", count % 65536, count % 65536, size, offset)
    path.write_bytes(data[:end] + record)


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    "alter",
    [
        with_launch_script,
        with_trailing_bytes,
        with_comment,
        with_an_earlier_entry_of_the_same_name,
        with_data_descriptors,
        with_zip64,
        with_alignment_padding,
        with_an_overflowed_entry_count,
    ],
)
def test_any_jar_that_java_loads_is_read_as_java_reads_it(
    pack, app, tmp_path, run_everywhere, alter
):
    body = 'System.out.print(same.Which.is() + " ");' + PRINT_RESOURCES
    jars.jar(app, {"id": "app"}, jars.main_class(body=body, against=which("z")))
    library = jars.jar(tmp_path / "odd.jar", {"id": "library"}, which("z"))
    alter(app)
    alter(library)
    expected = jars.java("-cp", f"{app}:{library}", "demo.App", "id").stdout.split()
    assert expected == ["z", "app", "library"]

    pack(library)

    assert run_everywhere("id") == expected
