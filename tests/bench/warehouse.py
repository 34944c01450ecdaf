"""The large workload: Warehouse.java, on over 200 MB of libraries that Spark does not supply."""

from pathlib import Path

from support import maven, tools
from support.spark import SPARK3

SPARK = SPARK3
MAIN_CLASS = "com.example.warehouse.Warehouse"

COORDINATES = [
    "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.9.2",
    "net.snowflake:snowflake-jdbc:3.28.0",
    "org.postgresql:postgresql:42.7.7",
    "org.xerial:sqlite-jdbc:3.50.3.0",
    "org.mongodb:mongodb-driver-sync:5.7.1",
    "org.apache.kafka:kafka-clients:4.0.1",
    "software.amazon.awssdk:s3:2.59.7",
    "software.amazon.awssdk:glue:2.59.7",
    "software.amazon.awssdk:dynamodb:2.59.7",
    "com.ibm.icu:icu4j:77.1",
    "it.unimi.dsi:fastutil:8.5.15",
    "org.apache.lucene:lucene-analysis-common:9.12.3",
    "org.bouncycastle:bcprov-jdk18on:1.81",
]
# The job uses no asynchronous AWS client, so it has no use for a second Netty.
EXCLUDE = ["software.amazon.awssdk:netty-nio-client"]

# Each reaches library code that the job did not reach before.
NEW_CALLS = [
    "com.ibm.icu.text.BreakIterator.getWordInstance().first()",
    "new it.unimi.dsi.fastutil.longs.LongAVLTreeSet(new long[] {id}).firstLong()",
    "new org.bouncycastle.crypto.digests.SHA3Digest(256).getAlgorithmName()",
    "software.amazon.awssdk.services.glue.model.Column.builder().name(text).build().name()",
    "org.apache.lucene.analysis.de.GermanAnalyzer.getDefaultStopSet().size()",
    'org.apache.iceberg.expressions.Expressions.equal("id", id).toString()',
    'com.mongodb.client.model.Filters.eq("id", id).toBsonDocument().toJson()',
    'new org.apache.kafka.clients.producer.ProducerRecord<>("orders", text).topic()',
    "new org.postgresql.util.PGInterval(0, 0, 1, 0, 0, id).getValue()",
    "new com.ibm.icu.text.RuleBasedNumberFormat(1).format(id)",
]


def class_path() -> list[Path]:
    return maven.resolve(*COORDINATES, exclude=EXCLUDE)


class Warehouse:
    """The job compiled in a folder, laid out as Maven would, and the edits a developer makes."""

    def __init__(self, folder: Path) -> None:
        self.source = folder / "src/main/java/com/example/warehouse/Warehouse.java"
        self.classes = folder / "target/classes"
        self.jar = folder / "warehouse-1.0.jar"
        self.class_path = class_path()
        self._revision = 0
        self._new_calls = iter(NEW_CALLS)
        self.source.parent.mkdir(parents=True)
        self._compile(Path(__file__).with_name("Warehouse.java").read_text())

    @property
    def pack_arguments(self) -> list[str | Path]:
        return [self.jar, "--class-path", maven.join(self.class_path), "--spark-home", SPARK.home]

    def change_constant(self) -> None:
        self._revision += 1
        self._edit(f"REVISION = {self._revision - 1};", f"REVISION = {self._revision};")

    def add_call(self) -> None:
        marker = "// New calls go here."
        self._edit(marker, f'order.append("extra", {next(self._new_calls)});\n{marker}')

    def _edit(self, old: str, new: str) -> None:
        text = self.source.read_text()
        assert old in text
        self._compile(text.replace(old, new))

    def _compile(self, text: str) -> None:
        self.source.write_text(text)
        quick = [f"-J{option}" for option in tools.QUICK_JVM]
        libraries = maven.join(self.class_path + SPARK.jars)
        options = ["-proc:none", "-cp", libraries, "-d", str(self.classes)]
        tools.run(tools.jdk("javac"), *quick, *options, self.source)
        tools.run(tools.jdk("jar"), *quick, "cfe", self.jar, MAIN_CLASS, "-C", self.classes, ".")
