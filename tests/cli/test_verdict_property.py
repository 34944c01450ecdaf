"""The JVM is the judge. Each case is a random library, a changed version of it in Spark, and a
caller that makes one use of it. A real JVM runs them all, and the verdict must agree on each.

JARFERRY_SEEDS='2 3 4' tries other cases."""

import os
import re
from collections import Counter, defaultdict
from copy import deepcopy
from random import Random

import pytest

from support import assembler as jvm
from support import jars
from support.assembler import ABSTRACT, FINAL, INTERFACE, PRIVATE, PROTECTED, PUBLIC, STATIC

CASES = 2000
JUDGE = """
import java.net.*;
public class Judge {
    static URL url(String path) throws Exception { return new java.io.File(path).toURI().toURL(); }

    static void judge(ClassLoader loader, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            try {
                loader.loadClass("c" + i + ".job.Main").getMethod("run").invoke(null);
                System.out.print("none ");
            } catch (java.lang.reflect.InvocationTargetException failure) {
                System.out.print(failure.getCause().getClass().getSimpleName() + " ");
            }
        }
        System.out.println();
    }

    public static void main(String[] a) throws Exception {
        URL[] job = {url(a[0]), url(a[1])};
        ClassLoader spark = new URLClassLoader(new URL[] {url(a[2])}, null);
        int count = Integer.parseInt(a[3]);
        judge(new URLClassLoader(new URL[] {job[0], job[1], url(a[2])}, null), count);
        judge(new URLClassLoader(job, spark), count);
        judge(new URLClassLoader(job, null) {
            protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
                try {
                    return super.loadClass(name, link);
                } catch (ClassNotFoundException absent) {
                    return spark.loadClass(name);
                }
            }
        }, count);
    }
}"""

ACCESS = [PUBLIC] * 6 + [PROTECTED, PRIVATE, 0]
# What can differ between two versions of a type, and the values that each trait takes.
TRAITS = {
    "exists": [True] * 12 + [False],
    "access": [PUBLIC] * 12 + [0],
    "flipped": [False] * 20 + [True],  # a class has become an interface, or the reverse
    "modifier": [0] * 10 + [ABSTRACT, FINAL],
    "constructor": [*ACCESS, *[PUBLIC] * 12, None],
    "method": [None, None, 0, 0, 0, ABSTRACT, STATIC, FINAL],
    "method access": ACCESS,
    "method type": ["()V"] * 8 + ["(I)V"],
    "field": [None, None, 0, 0, STATIC, STATIC, FINAL],
    "field access": ACCESS,
    "field type": ["I"] * 8 + ["S"],
}
SUPERTYPES = {"I": [], "J": ["I"], "K": [], "A": ["K"], "B": ["A", "J"]}
# The second name is that of a method of the JDK's ArrayList.
METHOD_NAMES = ["work", "work", "trimToSize"]


def is_an_interface(name, traits):
    return (name in "IJK") != traits["flipped"]


def ancestors(name):
    return {name, *(each for direct in SUPERTYPES[name] for each in ancestors(direct))}


def make_consistent(version, method_name):
    """Repairs or drops the types that no compiler would have let into one release."""
    for name, traits in version.items():
        above = {each: version[each] for each in sorted(ancestors(name) - {name})}
        for each, other in above.items():
            fits = other["exists"] and not other["flipped"]
            if each == "A":
                fits &= other["modifier"] != FINAL and other["constructor"] not in (None, PRIVATE)
            traits["exists"] &= fits
        inherited = {
            each: other
            for each, other in above.items()
            if other["method"] is not None
            and (other["method access"] != PRIVATE or other["method"] == ABSTRACT)
            and (other["method"] != STATIC or each == "A")
        }
        types = {other["method type"] for other in inherited.values()}
        if name in "AB" and method_name == "trimToSize":
            types.add("()V")
        is_closed = "A" in inherited and inherited["A"]["method"] in (STATIC, FINAL)
        is_abstract = is_an_interface(name, traits) or traits["modifier"] == ABSTRACT
        is_owed = any(other["method"] == ABSTRACT for other in inherited.values())
        is_owed = (is_owed and not is_abstract) or len(inherited) > 1
        if len(types) > 1 or (is_closed and len(inherited) > 1):
            traits["exists"] = False
        elif is_closed:
            traits["method"] = None
        elif types and (is_owed or traits["method"] is not None):
            modifier = traits["method"] if traits["method"] in (ABSTRACT, FINAL) else 0
            traits |= {"method": modifier, "method access": PUBLIC, "method type": types.pop()}
        if traits["method"] == ABSTRACT and not is_abstract:
            traits["method"] = 0


def write_type(package, name, traits, method_name):
    is_interface = is_an_interface(name, traits)
    interfaces = [f"{package}/{each}" for each in SUPERTYPES[name] if each != "A"]
    parent = {"A": "java/util/ArrayList", "B": f"{package}/A"}.get(name, jvm.OBJECT)
    kind = INTERFACE | ABSTRACT if is_interface else traits["modifier"] | jvm.SUPER
    writer = jvm.ClassWriter(
        f"{package}/{name}",
        traits["access"] | kind,
        jvm.OBJECT if is_interface else parent,
        interfaces,
    )
    if not is_interface and traits["constructor"] is not None:
        writer.constructor(traits["constructor"])
    if (modifier := traits["method"]) is not None:
        access = traits["method access"]
        if is_interface:
            modifier, access = modifier & ~FINAL, PRIVATE if access == PRIVATE else PUBLIC
        if modifier == ABSTRACT and access == PRIVATE:
            access = PUBLIC
        writer.method(access | modifier, method_name, traits["method type"])
    if (modifier := traits["field"]) is not None:
        access = PUBLIC | STATIC | FINAL if is_interface else traits["field access"] | modifier
        writer.field(access, "value", traits["field type"])
    return writer.entry()


def use_member(random, writer, owner, receiver, method_name, is_interface):
    """One instruction or method handle, on a receiver if it needs one."""
    virtual = jvm.INVOKEINTERFACE if is_interface else jvm.INVOKEVIRTUAL
    fields = [jvm.GETSTATIC, jvm.PUTSTATIC] + [jvm.GETFIELD, jvm.PUTFIELD] * (not is_interface)
    # A static call of the JDK's method would be one finding for many cases.
    static = [jvm.INVOKESTATIC] * 2 * (method_name == "work")
    opcode = random.choice([*[virtual] * 7, *static, *fields])
    if opcode in fields:
        member = writer.member(owner, "value", "I")
    else:
        member = writer.member(owner, method_name, "()V", is_interface)
    if opcode in (jvm.INVOKESTATIC, jvm.GETSTATIC, jvm.PUTSTATIC):
        if opcode in jvm.HANDLE_KINDS and random.random() < 0.3:
            return writer.op(jvm.LDC_W, writer.handle(opcode, member))
        receiver = bytes
    value = jvm.ICONST_0 if opcode in (jvm.PUTSTATIC, jvm.PUTFIELD) else b""
    return receiver() + value + writer.op(opcode, member)


def write_caller(random, form, package, name, method_name):
    """The classes of a caller whose static run() makes one use of the library."""
    caller = jvm.ClassWriter(name)
    owner = random.choice("IJKABB")
    owner_name, is_interface = f"{package}/{owner}", owner in "IJK"
    entries = {}
    if form == "type":
        constant = caller.type(random.choice([owner_name, f"[L{owner_name};"]))
        code = caller.op(jvm.LDC_W, constant)
    elif form == "lambda":
        code = caller.make_lambda(f"{package}/J", random.choice([method_name, "other"]))
        member = caller.member(f"{package}/{random.choice('IJ')}", method_name, "()V", True)
        code += caller.op(jvm.INVOKEINTERFACE, member)
    elif form == "instance":
        made = f"{package}/{random.choice('AB') if owner in 'AK' else 'B'}"
        code = use_member(
            random, caller, owner_name, lambda: caller.construct(made), method_name, is_interface
        )
    else:
        parent, interfaces = (jvm.OBJECT, [owner_name]) if is_interface else (owner_name, [])
        subclass = jvm.ClassWriter(f"{name}Sub", PUBLIC | jvm.SUPER, parent, interfaces)
        subclass.constructor()
        if random.random() < 0.3:
            subclass.method(PUBLIC, method_name, "()V")
        if random.random() < 0.3:
            member = subclass.member(owner_name, method_name, "()V", is_interface)
            body = jvm.ALOAD_0 + subclass.op(jvm.INVOKESPECIAL, member)
        else:
            seen_as = random.choice([(owner_name, is_interface), (subclass.name, False)])
            this = jvm.ALOAD_0
            body = use_member(random, subclass, seen_as[0], lambda: this, method_name, seen_as[1])
        subclass.method(PUBLIC, "go", "()V", body)
        entries = subclass.entry()
        go = caller.op(jvm.INVOKEVIRTUAL, caller.member(subclass.name, "go", "()V"))
        code = caller.construct(subclass.name) + go
    caller.method(PUBLIC | STATIC, "run", "()V", code)
    if "/job/" not in name:
        dead = caller.op(jvm.INVOKESTATIC, caller.member(f"{package}/A", "absent", "()V"))
        caller.method(PUBLIC | STATIC, "unused", "()V", dead)
    return entries | caller.entry()


def write_case(random, number, application, library, sparks):
    """True if a failure must be told even when the build's own class path fails too. That holds
    for the application's code, except a lambda, whose bridges the verdict does not see."""
    package = f"c{number}/lib"
    method_name = random.choice(METHOD_NAMES)
    built = {
        name: {trait: random.choice(values) for trait, values in TRAITS.items()}
        for name in SUPERTYPES
    }
    for traits in built.values():
        if random.random() < 0.8:
            traits |= {"exists": True, "access": PUBLIC, "flipped": False, "modifier": 0}
    make_consistent(built, method_name)
    changed = deepcopy(built)
    for _ in range(random.randint(3, 14)):
        trait = random.choice([*TRAITS, "method", "method", "exists"])
        changed[random.choice(list(SUPERTYPES))][trait] = random.choice(
            list(dict.fromkeys(TRAITS[trait])) if random.random() < 0.4 else TRAITS[trait]
        )
    for version, entries in (built, library), (changed, sparks):
        make_consistent(version, method_name)
        for name, traits in version.items():
            if traits["exists"]:
                entries |= write_type(package, name, traits, method_name)

    # The verdict does not check that a value fits the type it is used as. An instance would not, if
    # its class came from Spark and a supertype from the job.
    is_whole = built["B"]["exists"] and not built["B"]["flipped"]
    form = random.choice([*["instance"] * 5, "lambda"] * is_whole + ["subclass"] * 4 + ["type"])
    is_own = random.random() < 0.5
    name = f"c{number}/job/Caller" if is_own else f"{package}/Caller"
    caller = write_caller(random, form, package, name, method_name)
    (application if is_own else library).update(caller)
    main = jvm.ClassWriter(f"c{number}/job/Main")
    call = main.op(jvm.INVOKESTATIC, main.member(name, "run", "()V"))
    main.method(PUBLIC | STATIC, "run", "()V", call)
    application |= main.entry()
    return is_own and form != "lambda"


def errors_by_case(jarferry, *arguments):
    options = ["--set", "dependencies.isolate=none"]
    cold, warm = (jarferry.json("check", *arguments, *options, expect=1) for _ in range(2))
    assert cold == warm
    errors = defaultdict(list)
    for finding in cold["findings"]:
        if finding["severity"] == "error":
            errors[int(re.search(r"c(\d+)\.", finding["name"])[1])].append(finding)
    return errors


@pytest.mark.parametrize("seed", os.environ.get("JARFERRY_SEEDS", "1").split())
def test_the_verdict_agrees_with_the_jvm(jarferry, tmp_path, seed):
    random = Random(int(seed))
    application, library, sparks = {}, {}, {}
    is_strict = [
        write_case(random, number, application, library, sparks) for number in range(CASES)
    ]
    home = jars.tiny_spark(tmp_path / "spark", {"library-1.jar": sparks})
    app = jars.jar(tmp_path / "app.jar", application)
    dependency = jars.jar(tmp_path / "library-2.jar", library)
    judge = jars.jar(tmp_path / "judge.jar", jars.classes(JUDGE))
    run = jars.java("-cp", judge, "Judge", app, dependency, home / "jars/library-1.jar", str(CASES))
    assert run.returncode == 0, run.stderr
    in_build, *on_cluster = (line.split() for line in run.stdout.splitlines())

    seen, disagreements, misnamed = Counter(), [], 0
    for user_first, outcomes in zip(["false", "true"], on_cluster, strict=True):
        order = ["--set", f"conf.spark.driver.userClassPathFirst={user_first}"]
        errors = errors_by_case(
            jarferry, app, "--class-path", dependency, "--spark-home", home, *order
        )
        for number, thrown in enumerate(outcomes):
            if not is_strict[number] and in_build[number] != "none":
                continue
            # No compiler lets a caller through whose method the build lacks altogether.
            if (in_build[number], thrown) == ("NoSuchMethodError", "AbstractMethodError"):
                continue
            seen[thrown] += 1
            told = {finding["throws"] for finding in errors[number]} or {"none"}
            misnamed += thrown not in told
            if (thrown == "none") != (told == {"none"}):
                names = [finding["problem"] for finding in errors[number]]
                disagreements.append((user_first, number, in_build[number], thrown, names))
    print(f"{seen.total()} runs, {misnamed} with another error than was told: {dict(seen)}")
    assert not disagreements, "\n".join(map(str, disagreements[:40]))
    # Where two things are wrong at once, which is thrown is up to the JVM.
    assert misnamed < seen.total() / 100
    kinds = ["NoClassDefFound", "NoSuchMethod", "NoSuchField", "IncompatibleClassChange"]
    kinds += ["IllegalAccess", "AbstractMethod", "Instantiation"]
    assert min(seen[f"{kind}Error"] for kind in kinds) >= 5
    assert seen["none"] > CASES / 4
