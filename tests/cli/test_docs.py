"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import tarfile

import pytest

from support import docs, jars


@pytest.mark.parametrize("text", docs.blocks("ini"), ids=lambda text: text.split("]")[0][1:])
def test_each_settings_example_packs(jarferry, pack, app, tmp_path, text):
    jars.jar(app, jars.main_class("com.example.Etl"))
    named = ["conf/dev.conf", "conf/prod.conf", "data/tables/a.csv"]
    jars.folder(tmp_path, dict.fromkeys(named, "text") | {"jarferry.ini": text})
    pack(options=["--profile", "prod"] if " prod]" in text else [])
    jarferry("verify", jarferry.out)


def test_the_script_example_runs(jarferry, spark_home, tmp_path):
    job = jars.jar(tmp_path / "build/libs/etl-1.0.jar", jars.main_class())
    (tmp_path / "build/distributions").mkdir()
    with tarfile.open(tmp_path / "build/distributions/etl-1.0.tar", "w") as distribution:
        for jar in (job, jars.jar(tmp_path / "a.jar", {"a": "a"})):
            distribution.add(jar, f"etl-1.0/lib/{jar.name}")
    script = 'jarferry() { "$JARFERRY" "$@"; }\n' + docs.block("sh", "jarferry bundle out")
    environment = jarferry.environment | {"SPARK_HOME": str(spark_home)}
    subprocess.run(["bash", "-c", script], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "release/etl-1.0.tar.zst").exists()


def test_the_record_has_the_documented_keys(jarferry, pack, tmp_path):
    (tmp_path / "jarferry.ini").write_text(f"[publish p]\nurl = file://{tmp_path}/store\n")
    pack(options=["--profile", "p"])
    (page,) = (page for page in docs.PAGES if page.name == "formats.md")
    table = page.read_text().split("| Key | Holds |")[1].split("\n\n")[0]
    first_cells = re.findall(r"^\|(.*?)\|", table, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", " ".join(first_cells))) == jarferry.record().keys()


@pytest.mark.parametrize("page", docs.PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        text = (page.parent / (name or page.name)).read_text()
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert not anchor or anchor in [heading.replace(" ", "-") for heading in headings]
