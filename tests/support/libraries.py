"""Jobs on real libraries from Maven Central: some that run on Spark, and some that cannot."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from support import jars, maven, tools
from support.spark import SPARK3, SPARK4, Spark

SOURCES = tools.REPOSITORY / "tests/real/libraries"
SESSION = "SparkSession spark = SparkSession.builder().getOrCreate();"


@dataclass(frozen=True)
class Case:
    """A main class. Without a body it is an object in Jobs.scala."""

    name: str
    coordinates: str
    # What it prints; for a conflict, the name of the finding.
    expected: str
    body: str | None = None
    spark: Spark = SPARK3

    def __str__(self) -> str:
        return self.name


KAFKA = f"""{SESSION}
    int columns = spark.readStream().format("kafka").option("subscribe", "orders")
        .option("kafka.bootstrap.servers", "127.0.0.1:1").load().columns().length;
    System.out.println(columns + new org.apache.kafka.clients.producer.ProducerRecord<>(
        "orders", "one").topic());"""
AVRO = f"""{SESSION}
    spark.range(3).write().format("avro").save("avro");
    System.out.println(spark.read().format("avro").load("avro").count());"""

SOUND = [
    Case("KafkaJob", "org.apache.spark:spark-sql-kafka-0-10_2.12:3.5.5", "7orders", KAFKA),
    Case("AvroJob", "org.apache.spark:spark-avro_2.12:3.5.5", "3", AVRO),
    Case(
        "IcebergJob",
        "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.9.2",
        "2",
        f"""{SESSION}
        spark.conf().set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
        spark.conf().set("spark.sql.catalog.lake.type", "hadoop");
        spark.conf().set("spark.sql.catalog.lake.warehouse", new java.io.File("lake").toURI() + "");
        spark.range(2).writeTo("lake.db.ids").create();
        System.out.println(spark.table("lake.db.ids").count());""",
    ),
    Case(
        "H2Job",
        "com.h2database:h2:2.3.232",
        "6",
        f"""{SESSION}
        java.util.Properties options = new java.util.Properties();
        options.put("driver", "org.h2.Driver");
        spark.range(6).write().jdbc("jdbc:h2:mem:a;DB_CLOSE_DELAY=-1", "ids", options);
        System.out.println(spark.read().jdbc("jdbc:h2:mem:a", "ids", options).count());""",
    ),
    Case(
        "PostgresJob",
        "org.postgresql:postgresql:42.7.7",
        "true 3",
        """System.out.println(new org.postgresql.Driver().acceptsURL("jdbc:postgresql:a") + " "
            + new org.postgresql.util.PGInterval("3 days").getDays());""",
    ),
    Case(
        "MySqlJob",
        "com.mysql:mysql-connector-j:8.4.0",
        "true",
        'System.out.println(new com.mysql.cj.jdbc.Driver().acceptsURL("jdbc:mysql:///a"));',
    ),
    Case(
        "HBaseJob",
        "org.apache.hbase:hbase-client:2.5.11-hadoop3",
        "1 /hbase",
        """byte[] key = org.apache.hadoop.hbase.util.Bytes.toBytes("key");
        System.out.println(new org.apache.hadoop.hbase.client.Put(key).addColumn(key, key, key)
            .size() + " " + org.apache.hadoop.hbase.HBaseConfiguration.create()
            .get("zookeeper.znode.parent"));""",
    ),
    Case(
        "FastjsonJob",
        "com.alibaba:fastjson:1.2.83",
        '{"a":[1]}',
        """System.out.println(com.alibaba.fastjson.JSON.toJSONString(
            com.alibaba.fastjson.JSON.parseObject("{'a': [1]}")));""",
    ),
    Case(
        "MongoJob",
        "org.mongodb:mongodb-driver-sync:5.7.1",
        '{"id": 1}',
        """System.out.println(
            com.mongodb.client.model.Filters.eq("id", 1).toBsonDocument().toJson());""",
    ),
    Case(
        "ProtobufJob",
        "com.google.protobuf:protobuf-java:3.25.5",
        "7",
        """System.out.println(com.google.protobuf.Int32Value.parseFrom(
            com.google.protobuf.Int32Value.of(7).toByteArray()).getValue());""",
    ),
    Case("DeequJob", "com.amazon.deequ:deequ:2.0.7-spark-3.5", "Success"),
    Case("GraphFramesJob", "io.graphframes:graphframes-spark3_2.12:0.11.0", "3"),
    Case("ExcelJob", "com.crealytics:spark-excel_2.12:3.5.0_0.20.2", "4"),
    Case("PureConfigJob", "com.github.pureconfig:pureconfig-core_2.12:0.17.6", "3"),
    Case("Kafka4Job", "org.apache.spark:spark-sql-kafka-0-10_2.13:4.1.4", "7orders", KAFKA, SPARK4),
    Case("Avro4Job", "org.apache.spark:spark-avro_2.13:4.1.4", "3", AVRO, SPARK4),
]

CONFLICTS = [
    Case(
        "GuavaJob",
        "com.google.guava:guava:33.4.0-jre",
        "missing-method:com.google.common.base.Preconditions.checkArgument",
        'com.google.common.base.Preconditions.checkArgument(true, "%s", 1);',
    ),
    Case(
        "CirceJob",
        "io.circe:circe-parser_2.12:0.14.10",
        "missing-method:cats.kernel.CommutativeSemigroup.$init$",
    ),
    Case(
        "GsonJob",
        "com.google.code.gson:gson:2.11.0",
        "missing-method:com.google.gson.JsonParser.parseString",
        'com.google.gson.JsonParser.parseString("1");',
    ),
    Case(
        "JacksonJob",
        "com.fasterxml.jackson.dataformat:jackson-dataformat-csv:2.18.2",
        "missing-method:com.fasterxml.jackson.core.base.GeneratorBase.<init>",
        """new com.fasterxml.jackson.dataformat.csv.CsvMapper().writeValueAsString(new int[1]);""",
    ),
    Case(
        "OkHttpJob",
        "com.squareup.okhttp3:okhttp:4.12.0",
        "missing-method:okhttp3.RequestBody.create",
        'okhttp3.RequestBody.create("text", okhttp3.MediaType.parse("text/plain"));',
    ),
    Case(
        "SnakeYamlJob",
        "org.yaml:snakeyaml:1.33",
        "missing-method:org.yaml.snakeyaml.constructor.SafeConstructor.<init>",
        "new org.yaml.snakeyaml.constructor.SafeConstructor();",
    ),
    Case(
        "GuiceJob",
        "com.google.inject:guice:6.0.0",
        "missing-method:com.google.common.base.Stopwatch.createUnstarted",
        "com.google.inject.Guice.createInjector();",
    ),
]

CASES = CONFLICTS + SOUND
# Deequ asks for all of Spark, which a build would mark as provided.
EXCLUDE = ["org.apache.spark:spark-core_2.12", "org.apache.spark:spark-sql_2.12"]
EXCLUDE += ["org.apache.spark:spark-mllib_2.12"]


def _resolve(folder: Path) -> None:
    """One run of Maven for all, with a module for each class path."""
    head = "<project><modelVersion>4.0.0</modelVersion><groupId>tests</groupId><version>1</version>"
    for case in CASES:
        dependencies = maven.dependencies_xml([case.coordinates], EXCLUDE)
        pom = f"{head}<artifactId>{case}</artifactId><dependencies>{dependencies}</dependencies>"
        jars.folder(folder / case.name, {"pom.xml": f"{pom}</project>"})
    modules = "".join(f"<module>{case}</module>" for case in CASES)
    pom = (
        f"{head}<artifactId>all</artifactId><packaging>pom</packaging><modules>{modules}</modules>"
    )
    jars.folder(folder, {"pom.xml": f"{pom}</project>"})
    goal = f"{maven.DEPENDENCY_PLUGIN}:build-classpath"
    with tools.locked("maven"):
        maven.run(
            folder, goal, "--fail-at-end", "-DincludeScope=runtime", "-Dmdep.outputFile=class-path"
        )


@dataclass(frozen=True)
class Built:
    """The jobs' jars and class paths, kept between runs until a case changes."""

    folder: Path

    def jar(self, name: str) -> Path:
        return self.folder / f"{name}.jar"

    def class_path(self, case: Case) -> list[Path]:
        return maven.read_class_path(self.folder / case.name / "class-path")

    def compile(self, cases: list[Case], spark: Spark) -> None:
        """One compiler run serves all the cases, so of two versions of a library the first counts."""
        class_path = maven.join([jar for case in cases for jar in self.class_path(case)])
        class_path += f":{maven.join(spark.jars)}"
        out = self.folder / "classes"
        out.mkdir(exist_ok=True)
        sources = {
            f"{case}.java": f"import org.apache.spark.sql.SparkSession; public class {case} {{"
            f"public static void main(String[] arguments) throws Exception {{ {case.body} }} }}"
            for case in cases
            if case.body
        }
        jars.folder(self.folder, sources)
        quick = [f"-J{option}" for option in tools.QUICK_JVM]
        options = ["-nowarn", "-cp", class_path, "-d", str(out)]
        files = [*sources, SOURCES / "Runner.java"] if spark == SPARK3 else [*sources]
        tools.run(tools.jdk("javac"), *quick, "-proc:none", *options, *files, cwd=self.folder)
        if len(sources) < len(cases):
            scalac = [*tools.QUICK_JVM, "-cp", maven.join(spark.jars), "scala.tools.nsc.Main"]
            tools.run(tools.jdk("java"), *scalac, *options, SOURCES / "Jobs.scala")
        for name in [case.name for case in cases] + ["Runner"]:
            files = sorted([out / f"{name}.class", *out.glob(f"{name}$*")])
            classes = {file.name: file.read_bytes() for file in files}
            jars.jar(self.jar(name), classes, manifest={"Main-Class": name})


def build() -> Built:
    inputs = [Path(__file__), *sorted(SOURCES.iterdir())]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in inputs)).hexdigest()
    built = Built(tools.ROOT / "libraries" / digest[:16])
    with tools.locked("libraries"):
        is_current = built.jar(CASES[-1].name).exists() and all(
            jar.exists() for case in CASES for jar in built.class_path(case)
        )
        if not is_current:
            _resolve(built.folder)
            for spark in SPARK3, SPARK4:
                built.compile([case for case in CASES if case.spark == spark], spark)
    return built
