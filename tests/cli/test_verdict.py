"""What the verdict follows, what it calls an error, and how it says so."""

import pytest

from support import assembler, jars
from support.command import snapshot
from support.verdict import names, text_library

OLD = text_library("public static void check(boolean b) {}")
NEW = text_library(
    "public static void check(boolean b) {}", "public static void check(boolean b, int i) {}"
)
LIBRARY = ("text-2.jar", NEW)
SPARKS = {"text-1.jar": OLD}
NEW_CALL = "lib.Text.check(true, 1);"
FINDING = "missing-method:lib.Text.check"


def middle(members, header="public class Middle"):
    return ("middle-1.jar", jars.classes(f"package mid; {header} {{ {members} }}", against=NEW))


def calling(body, *dependencies):
    against = {name: data for _, entries in dependencies for name, data in entries.items()}
    return jars.main_class(body=body, against=NEW | against)


def test_an_error_names_caller_member_path_both_jars_and_fix(jarferry, check):
    between = middle(
        f"public static void run() {{ step(); again(); }} static void step() {{ {NEW_CALL} }}"
        f"static void again() {{ {NEW_CALL} }}"
    )
    inputs = calling("mid.Middle.run();", between), between, LIBRARY
    (finding,) = check(*inputs, sparks=SPARKS)["findings"]
    assert finding.items() >= {
        "name": FINDING,
        "severity": "error",
        "throws": "NoSuchMethodError",
        "member": "void lib.Text.check(boolean, int)",
        "caller": "mid.Middle.step",
        "caller_jar": "middle-1.jar",
        "sites": 2,
        "winner": "text-1.jar",
        "expected": "text-2.jar",
        "conflict": True,
    }.items()  # fmt: skip
    assert finding["path"] == ["demo.App.main", "mid.Middle.run", "mid.Middle.step"]

    text = jarferry("check", "--quiet", *check.arguments(*inputs, sparks=SPARKS), expect=1).stdout
    for part in [FINDING, finding["member"], *finding["path"], finding["fix"], "text-2.jar"]:
        assert part in text


def test_the_old_method_passes_and_the_replacement_is_listed(jarferry, check):
    arguments = check.arguments(calling("lib.Text.check(true);"), LIBRARY, sparks=SPARKS)
    text = jarferry("pack", *arguments).stdout
    assert "Replaced  text-2.jar by Spark's text-1.jar: 1 class differs" in text
    assert "no error" in text


def test_a_failed_pack_leaves_the_previous_output(jarferry, check):
    jarferry("pack", *check.arguments(calling(""), LIBRARY, sparks=SPARKS))
    before = snapshot(jarferry.out)
    jarferry("pack", *check.arguments(calling(NEW_CALL), LIBRARY, sparks=SPARKS), expect=1)
    assert snapshot(jarferry.out) == before


def test_a_finding_can_be_accepted_and_a_stale_acceptance_is_told(jarferry, check):
    settings = [f"check.accept={FINDING}, missing-class:gone.*"]
    inputs = calling(NEW_CALL), LIBRARY
    result = check(*inputs, sparks=SPARKS, settings=settings)
    assert result["verdict"]["passed"]
    assert result["findings"][0]["accepted"]
    assert result["unused_accepts"] == ["missing-class:gone.*"]
    text = jarferry("pack", *check.arguments(*inputs, sparks=SPARKS, settings=settings)).stdout
    assert "accept = missing-class:gone.* matches no finding" in text


CATCH = "try {{ {} }} catch ({} e) {{ {} }}"
READ_OBJECT = "private void readObject(java.io.ObjectInputStream in)"
REACH = {
    "dead method": (f"static void dead() {{ {NEW_CALL} }}", "new mid.Middle();", None),
    "method never called": (f"public void go() {{ {NEW_CALL} }}", "new mid.Middle();", None),
    "no instance": (
        f"public void go() {{ {NEW_CALL} }} public static void on(Middle m) {{ m.go(); }}",
        "mid.Middle.on(null);",
        None,
    ),
    "virtual call": (f"public void go() {{ {NEW_CALL} }}", "new mid.Middle().go();", "error"),
    "initialiser": (f"public static int n; static {{ {NEW_CALL} }}", "mid.Middle.n++;", "error"),
    "called by the JDK": (
        f"public int hashCode() {{ {NEW_CALL} return 1; }}",
        "new java.util.HashSet<Object>().add(new mid.Middle());",
        "error",
    ),
    "deserialised": (f"{READ_OBJECT} {{ {NEW_CALL} }}", "new mid.Middle();", "error"),
    "lambda": (
        f"public static Runnable make() {{ return () -> {{ {NEW_CALL} }}; }}",
        "mid.Middle.make().run();",
        "error",
    ),
    "method reference": (
        "",
        "java.util.function.BiConsumer<Boolean, Integer> it = lib.Text::check;",
        "error",
    ),
    "named in a text": (f"static {{ {NEW_CALL} }}", 'Class.forName("mid.Middle");', "error"),
    "caught": ("", CATCH.format(NEW_CALL, "NoSuchMethodError", ""), "note"),
    "caught further up": (
        f"public static void go() {{ {NEW_CALL} }}",
        CATCH.format("mid.Middle.go();", "LinkageError", ""),
        "note",
    ),
    "another error caught": ("", CATCH.format(NEW_CALL, "NoSuchFieldError", ""), "error"),
    "reported by the job": ("", CATCH.format(NEW_CALL, "Throwable", "System.exit(1);"), "error"),
    "probed by a library": (
        f"public static void go() {{ {CATCH.format(NEW_CALL, 'Throwable', '')} }}",
        "mid.Middle.go();",
        "note",
    ),
    "rethrown by a library": (
        f"public static void go() {{ {CATCH.format(NEW_CALL, 'Throwable', 'throw e;')} }}",
        "mid.Middle.go();",
        "error",
    ),
}


@pytest.fixture(scope="module")
def reach_classes():
    """One run of javac: each case gets its own number in the packages' names."""
    sources = []
    for number, (members, body, _) in enumerate(REACH.values()):
        main = f"public static void main(String[] a) throws Exception {{ {body} }}"
        sources.append(f"package mid{number}; public class Middle {{ {members} }}")
        main = main.replace("mid.", f"mid{number}.")
        sources.append(f"package job{number}; public class App {{ {main} }}")
    return jars.classes(*sources, against=NEW)


@pytest.mark.parametrize("case", REACH)
def test_only_what_is_reached_counts(check, reach_classes, case):
    app, between = (
        {name: data for name, data in reach_classes.items() if name.startswith(folder)}
        for folder in (f"{stem}{list(REACH).index(case)}/" for stem in ("job", "mid"))
    )
    result = check(app, ("middle-1.jar", between), LIBRARY, sparks=SPARKS)
    severity = REACH[case][2]
    found = [(each["name"], each["severity"]) for each in result["findings"]]
    assert found == ([(FINDING, severity)] if severity else [])


def test_an_optional_dependency_is_quiet_but_the_applications_own_need_is_not(check):
    between = middle(f"public static void go() {{ {NEW_CALL} }}")
    assert check(calling("mid.Middle.go();", between), between)["findings"] == []
    assert names(check(calling(NEW_CALL))) == ["missing-class:lib.Text"]


def test_what_fails_in_the_build_too_is_a_note(check):
    between = middle(f"public static void go() {{ {NEW_CALL} }}")
    result = check(calling("mid.Middle.go();", between), between, ("text-1.jar", OLD))
    assert (names(result), names(result, "note")) == ([], [FINDING])


def test_libraries_inside_a_fat_application_jar_are_not_its_own_code(check):
    swallowed = {"META-INF/maven/g/middle/pom.properties": ""}
    swallowed |= middle(f"public static void go() {{ {NEW_CALL} }}")[1]
    assert check(calling("") | swallowed)["findings"] == []


def test_providers_and_classes_in_settings_are_starting_points(check):
    name, entries = middle(f"public Middle() {{ {NEW_CALL} }}")
    service = "META-INF/services/org.apache.spark.sql.sources.DataSourceRegister"
    provider = (name, entries | {service: "# ours\r\n  mid.Middle # it\r\n"})
    (finding,) = check(calling(""), provider, LIBRARY, sparks=SPARKS)["findings"]
    assert (finding["severity"], finding["path"]) == ("error", [service, "mid.Middle.<init>"])

    settings = ["conf.spark.sql.extensions=other.Thing, mid.Middle"]
    result = check(calling(""), (name, entries), LIBRARY, sparks=SPARKS, settings=settings)
    assert result["findings"][0]["path"][0] == "the setting spark.sql.extensions"


def test_a_librarys_service_counts_once_it_is_loaded(check):
    entries = jars.classes(
        "package mid; public interface Plug {}",
        f"package mid; public class Middle implements Plug {{ static {{ {NEW_CALL} }} }}",
        against=NEW,
    )
    plug = ("plug-1.jar", entries | {"META-INF/services/mid.Plug": "mid.Middle"})
    assert check(calling(""), plug, LIBRARY, sparks=SPARKS)["findings"] == []
    loading = calling("java.util.ServiceLoader.load(mid.Plug.class);", plug)
    assert names(check(loading, plug, LIBRARY, sparks=SPARKS)) == [FINDING]


def test_a_provider_of_the_application_that_does_not_exist(check):
    app = calling("") | {"META-INF/services/java.sql.Driver": "demo.Gone\n"}
    assert names(check(app)) == ["missing-class:demo.Gone"]


def test_user_class_path_first_turns_the_order_round(check):
    settings = ["conf.spark.executor.userClassPathFirst=true"]
    result = check(calling(NEW_CALL), LIBRARY, sparks=SPARKS, settings=settings)
    assert result["findings"] == []
    assert result["verdict"]["overlaps"][0]["hidden_is_sparks"]


def test_user_class_path_first_with_a_class_that_both_sides_pass(check):
    door = "package org.apache.spark; public class Door { public static void in(lib.Text t) {} }"
    door = jars.classes(door, against=OLD)
    app = jars.main_class(body="org.apache.spark.Door.in(new lib.Text());", against=NEW | door)
    sparks = SPARKS | {"door-1.jar": door}
    assert names(check(app, LIBRARY, sparks=sparks)) == []
    settings = ["conf.spark.driver.userClassPathFirst=true"]
    result = check(app, LIBRARY, sparks=sparks, settings=settings)
    assert names(result) == ["loader-constraint:text-2.jar"]


def test_without_spark_nothing_is_missing_that_it_might_hold(check):
    assert check(calling(NEW_CALL), sparks=False)["findings"] == []
    assert names(check(calling(NEW_CALL), provided=[("text-1.jar", OLD)], sparks=False)) == [
        FINDING
    ]


def test_jars_that_only_the_cluster_has_make_a_missing_class_a_note(check):
    result = check(calling(NEW_CALL), settings=["conf.spark.driver.extraClassPath=/vendor/*"])
    assert (names(result), names(result, "note")) == ([], ["missing-class:lib.Text"])


def test_no_jdk_and_no_jvm_are_needed(check):
    lists = "package lib; public class Text extends java.util.ArrayList<String> {{ {} }}"
    old, new = (jars.classes(lists.format(each)) for each in ("", "public static void of() {}"))
    app = jars.main_class(body="lib.Text.of(); new lib.Text().stream();", against=new)
    inputs = {"sparks": {"text-1.jar": old}, "settings": ["spark.java=11"]}
    with_jdk = check(app, ("text-2.jar", new), **inputs)
    assert names(with_jdk) == ["missing-method:lib.Text.of"]
    assert check(app, ("text-2.jar", new), env={"JAVA_HOME": "", "PATH": ""}, **inputs) == with_jdk


def test_edits_give_the_answers_of_an_empty_cache(check, tmp_path):
    between = middle(f"public static void go() {{ {NEW_CALL} }} public static void stay() {{ }}")
    harmless = jars.classes("package mid; public class Middle { public static void go() {} }")
    go, stay = (calling(f"mid.Middle.{each}();", between) for each in ("go", "stay"))
    edits = [(stay, []), (go, [FINDING]), (go | harmless, []), (go, [FINDING]), (stay, [])]
    for number, (app, expected) in enumerate(edits):
        warm = check(app, between, LIBRARY, sparks=SPARKS)
        assert names(warm) == expected
        empty = {"XDG_CACHE_HOME": str(tmp_path / f"empty{number}"), "JARFERRY_THREADS": "1"}
        assert warm == check(app, between, LIBRARY, sparks=SPARKS, env=empty)


def test_an_edit_to_a_module_is_seen_through_a_library(check, tmp_path):
    between = middle(f"public static void go() {{ {NEW_CALL} }}")
    app = calling("mid.Middle.go();", between)
    for version, notes in (NEW, []), (OLD, [FINDING]), (NEW, []):
        module = jars.folder(tmp_path / "text/classes", version)
        assert names(check(app, between, module), "note") == notes


def test_classes_that_two_jars_define_differently_are_listed(jarferry, check):
    same = ("copy-2.jar", NEW | {"other.txt": ""})
    arguments = check.arguments(calling(""), LIBRARY, same, ("text-1.jar", OLD))
    lines = [line for line in jarferry("check", *arguments).stdout.splitlines() if "Hidden" in line]
    assert lines == ["Hidden    text-1.jar by text-2.jar: 1 class differs (lib.Text)"]


@pytest.mark.parametrize("size", [0, 9, 60, -3])
def test_a_malformed_class_gives_a_message(check, size):
    broken = {name: data[:size] for name, data in NEW.items()}
    (finding,) = check(calling(NEW_CALL), ("text-2.jar", broken))["findings"]
    assert finding["name"] == "malformed-class:lib.Text"
    assert "text-2.jar is malformed" in finding["problem"]


def test_circular_and_very_deep_hierarchies_end(check):
    app = assembler.ClassWriter("a/A", parent="a/B").entry()
    app |= assembler.ClassWriter("a/B", parent="a/A").entry()
    for depth in range(3000):
        parent = f"deep/C{depth + 1}" if depth < 2999 else assembler.OBJECT
        app |= assembler.ClassWriter(f"deep/C{depth}", parent=parent).entry()
    assert {each["throws"] for each in check(app)["findings"]} == {"ClassCircularityError"}


def test_a_cache_that_outgrows_its_recent_layer(check, tmp_path):
    """Each chain is long enough that reaching it makes the cache merge its layers."""
    library = {}
    for chain in "abc":
        writer = assembler.ClassWriter(f"chain/{chain}")
        for link in range(15000):
            callee = writer.member(writer.name, f"m{link + 1}", "()V")
            code = writer.op(assembler.INVOKESTATIC, callee)
            writer.method(assembler.PUBLIC | assembler.STATIC, f"m{link}", "()V", code)
        library |= writer.entry()
    for chains in "a", "ab", "c", "b":
        app = assembler.ClassWriter("demo/App")
        starts = [app.member(f"chain/{chain}", "m0", "()V") for chain in chains]
        code = b"".join(app.op(assembler.INVOKESTATIC, start) for start in starts)
        app.method(assembler.STATIC, "run", "()V", code)
        warm = check(app.entry(), ("chains-1.jar", library))
        assert names(warm, "note") == [f"missing-method:chain.{chain}.m15000" for chain in chains]
    empty = {"XDG_CACHE_HOME": str(tmp_path / "empty")}
    assert warm == check(app.entry(), ("chains-1.jar", library), env=empty)
