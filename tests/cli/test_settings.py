"""jarferry.ini and class path lists, as people save and type them."""

import json

import pytest

from support import jars
from support.command import snapshot

LONG = "-Dpath=" + "hdfs://a:8020/b=c," * 500
CLEAN = f"""\
; The job's settings.
[application]
title = Données 数据

[spark]
java = 11

[dependencies]
exclude = a-*, b-*

[conf]
spark.executor.memory = 4g
spark.driver.extraJavaOptions = {LONG}

[conf prod]
spark.yarn.queue = prod
spark.executor.memory = 8g
"""

# Spark reads its defaults in just this way.
READ_PROPERTIES = """
    java.util.Properties all = new java.util.Properties();
    all.load(new java.io.InputStreamReader(new java.io.FileInputStream(arguments[0]), "UTF-8"));
    for (String key : all.stringPropertyNames())
        System.out.println(key + " " + java.util.Arrays.toString(all.getProperty(key).chars().toArray()));
"""


@pytest.fixture
def fragment(jarferry, tmp_path):
    def read():
        reader = jars.jar(tmp_path / "reader.jar", jars.main_class("demo.Read", READ_PROPERTIES))
        lines = jars.java("-cp", reader, "demo.Read", jarferry.out / "spark-defaults.conf").stdout
        pairs = (line.split(" ", 1) for line in lines.splitlines())
        return {key: "".join(map(chr, json.loads(codes))) for key, codes in pairs}

    return read


@pytest.fixture
def libraries(tmp_path):
    return [jars.jar(tmp_path / f"{name}-1.jar", {name: name}) for name in ("a", "b", "c é")]


def each_line(change):
    return lambda text: "".join(map(change, text.splitlines(keepends=True)))


ANY_TEXT_FILE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "empty lines": lambda text: "\n" + text.replace("\n", "\n \t\n"),
    "indented": each_line(lambda line: "    " + line),
    "tabs": each_line(lambda line: "\t" + line),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "long comment": lambda text: "# " + "key = value " * 500 + "\n" + text,
}
SETTINGS_FILE = ANY_TEXT_FILE | {
    "letter case": lambda text: text.replace("exclude", "Exclude").replace("[conf", "[CONF"),
    "colons": lambda text: text.replace(" = ", ": "),
    "no blanks": lambda text: text.replace(" = ", "="),
    "spark's form": lambda text: text.replace("memory = ", "memory   "),
    "comments": lambda text: text.replace("11", "11 # LTS").replace("8g", "8g ; more"),
    "quotes": lambda text: text.replace("11", '"11"').replace("a-*", "'a-*'"),
    "quoted conf": lambda text: text.replace("8g", '"8g"'),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "list on lines": lambda text: text.replace("a-*, ", "\n  a-*,\n  "),
    "key repeated": lambda text: text.replace("a-*, ", "a-*\nexclude = "),
}


@pytest.mark.parametrize("variant", SETTINGS_FILE)
def test_settings_as_people_save_them(jarferry, pack, libraries, tmp_path, variant):
    (tmp_path / "clean.ini").write_text(CLEAN)
    (tmp_path / "jarferry.ini").write_bytes(SETTINGS_FILE[variant](CLEAN).encode())
    pack(*libraries, options=["--profile", "prod", "--config", "clean.ini", "--out", "clean"])
    pack(*libraries, options=["--profile", "prod"])
    assert snapshot(jarferry.out) == snapshot(tmp_path / "clean")


@pytest.mark.parametrize("variant", ANY_TEXT_FILE)
def test_lists_as_people_save_them(jarferry, pack, libraries, tmp_path, variant):
    text = "".join(f"{path}\n" for path in libraries)
    (tmp_path / "list").write_bytes(ANY_TEXT_FILE[variant](text).encode())
    pack(*libraries, options=["--out", "clean"])
    pack("@list")
    assert snapshot(jarferry.out) == snapshot(tmp_path / "clean")


def test_a_profile_then_the_command_line_override(pack, fragment, tmp_path):
    (tmp_path / "jarferry.ini").write_text(CLEAN)
    pack()
    conf = fragment()
    assert (conf["spark.executor.memory"], conf["spark.driver.extraJavaOptions"]) == ("4g", LONG)
    assert "spark.yarn.queue" not in conf
    pack(options=["--profile", "prod", "--set", "conf.spark.yarn.queue=night"])
    conf = fragment()
    assert (conf["spark.executor.memory"], conf["spark.yarn.queue"]) == ("8g", "night")


def test_the_fragment_is_right_as_java_properties(jarferry, pack, fragment):
    values = [
        "C:\\temp\\",
        "a\nspark.master evil",
        "a\rb",
        "=:x",
        "数据 é",
        "#x",
        "\\u0041",
        "a\tb",
    ]
    conf = {f"spark.test.{number}": value for number, value in enumerate(values)}
    pack(options=[f"--set=conf.{key}={value}" for key, value in conf.items()])
    (archive,) = jarferry.out.glob("spark-libs-*.zip")
    assert fragment() == conf | {"spark.yarn.archive": archive.name}
    header = (jarferry.out / "spark-defaults.conf").read_text().splitlines()[:2]
    assert [line[0] for line in header] == ["#", "#"]
    assert "jarferry submit" in header[1]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[dependencies]\n\nexlude = a", 3, "did you mean 'exclude'"),
        ("[dependancies]\n", 1, "did you mean 'dependencies'"),
        ("[spark]\nlayout = singel", 2, "did you mean 'single'"),
        ("[spark]\nmain-class = a.B", 2, "belongs in [application]"),
        ("[spark]\nspark.executor.memory = 1g", 2, "belongs in [conf]"),
        ("[spark]\njava = eleven", 2, "such as 8, 11"),
        ("[spark]\njava = 11\njava = 17", 3, "set twice"),
        ("[spark]\njava", 2, "KEY = VALUE"),
        ("[spark\njava = 11", 1, "[NAME]"),
        ("java = 11", 1, "[section]"),
        ("[conf]\nexecutor.memory = 1g", 2, "Spark would ignore"),
        ("[conf]\nspark.a = 1 # one", 2, "a comment or part of the value"),
        ('[conf]\nspark.driver.extraJavaOptions = "-Da -Db"', 2, "several JVM options or one"),
        ("[spark other]\nhoem = x", 2, "did you mean 'home'"),
        ("[application]\ntitle = é".encode("latin-1"), 2, "UTF-8"),
        ("[spark]\njava = 11".encode("utf-16"), 1, "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line(pack, tmp_path, text, line, cause):
    (tmp_path / "jarferry.ini").write_bytes(text if isinstance(text, bytes) else text.encode())
    message = pack(expect=2).stderr
    assert f"jarferry.ini:{line}: " in message
    assert cause in message


def test_an_unknown_profile_lists_the_known(pack, tmp_path):
    (tmp_path / "jarferry.ini").write_text(CLEAN)
    assert "it has: prod" in pack(options=["--profile", "prd"], expect=2).stderr
