"""pack --list-inputs, by which a build tool knows when to pack again."""

import tarfile

from support import jars


def test_it_names_spark_and_the_files_of_the_settings(pack, spark_home, tmp_path):
    jars.folder(tmp_path, {"rules.txt": "rules", "model/weights.bin": "weights"})
    settings = ["--set", "files.rules=rules.txt", "--set", "archives.model=model"]
    pack(options=[*settings, "--list-inputs", "inputs"], env={"SPARK_CONF_DIR": "site"})

    named = ["rules.txt", "model", "model/weights.bin", "site/spark-defaults.conf", "spark/jars"]
    expected = [*(tmp_path / name for name in named), *spark_home.glob("jars/*.jar")]
    assert set((tmp_path / "inputs").read_text().splitlines()) >= set(map(str, expected))


def test_a_tarball_stands_for_its_jars(jarferry, app, spark_home, tmp_path):
    with tarfile.open(tmp_path / "spark.tgz", "w:gz") as tarball:
        tarball.add(spark_home, "spark")
    jarferry("pack", app, "--spark-home", "spark.tgz", "--list-inputs", "inputs")
    listed = (tmp_path / "inputs").read_text().splitlines()
    assert [path for path in listed if "spark-submit" not in path] == [f"{tmp_path}/spark.tgz"]
