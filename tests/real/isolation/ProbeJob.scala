package com.example.probes

import scala.reflect.runtime.universe.{termNames, typeOf}

import com.fasterxml.jackson.databind.json.JsonMapper
import com.fasterxml.jackson.module.scala.{ClassTagExtensions, DefaultScalaModule}
import com.google.common.collect.ImmutableList
import org.apache.spark.sql.{Encoders, SparkSession}

case class Answer(probe: String, text: String)

/** Spark's encoder reads the Scala signature of this class, where the library is named too. */
case class Basket(owner: String, items: Seq[String]) {
  def sorted: ImmutableList[String] = ImmutableList.sortedCopyOf(ImmutableList.copyOf(items.toArray))
}

case class Holder(names: ImmutableList[String])

/** Runs every probe in a task, and prints one line for each. Argument: the storage server's URL. */
object ProbeJob {
  private def scalaJson(): String = {
    val mapper = JsonMapper.builder().addModule(DefaultScalaModule).build() :: ClassTagExtensions
    val basket = mapper.readValue[Basket]("""{"owner": "Ada", "items": ["tea", "jam"]}""")
    mapper.valueToTree[com.fasterxml.jackson.databind.JsonNode](basket).propertyStream().count() +
      " " + basket
  }

  /** Scala reflection must arrive at the class that the JVM's descriptor names. */
  private def scalaReflection(): String = {
    val mirror = scala.reflect.runtime.universe.runtimeMirror(getClass.getClassLoader)
    val constructor = typeOf[Holder].decl(termNames.CONSTRUCTOR).asMethod
    val parameter = constructor.paramLists.head.head.typeSignature
    val make = mirror.reflectClass(typeOf[Holder].typeSymbol.asClass).reflectConstructor(constructor)
    val holder = make(ImmutableList.sortedCopyOf(ImmutableList.of("b", "a")))
    s"${parameter =:= typeOf[ImmutableList[String]]} $holder"
  }

  private def attempt(name: String)(probe: => String): Answer =
    try Answer(name, probe)
    catch {
      case failure: Throwable =>
        failure.printStackTrace()
        val causes = Iterator.iterate(failure)(_.getCause).takeWhile(_ != null)
        Answer(name, "failed: " + causes.map(_.getClass.getSimpleName).mkString(" "))
    }

  def main(arguments: Array[String]): Unit = {
    val host = arguments(0)
    val spark = SparkSession.builder().getOrCreate()
    import spark.implicits._

    val probes = Seq[(String, () => String)](
      "guava" -> (() => Probes.guava()),
      "jackson" -> (() => Probes.jackson()),
      "gson" -> (() => Probes.gson()),
      "lang3" -> (() => Probes.lang3()),
      "storage" -> (() => Probes.storage(host)),
      "scala-json" -> (() => scalaJson()),
      "scala-reflection" -> (() => scalaReflection()))
    val inTasks = spark.sparkContext.parallelize(probes, 1).map { case (name, probe) =>
      attempt(name)(probe())
    }
    val encoders = attempt("encoders") {
      val baskets = Seq(Basket("Ada", Seq("tea", "jam"))).toDS()
      val holders = baskets.map(basket => Holder(basket.sorted))(Encoders.javaSerialization[Holder])
      holders.map(_.names.toString).collect().mkString
    }
    // Spark's own Jackson must go on working beside the job's, and a name in the data stay as it is.
    val ownJson = attempt("spark-json") {
      Seq("com.google.common.collect.ImmutableList").toDF("name").toJSON.collect().mkString
    }
    for (answer <- inTasks.collect() :+ encoders :+ ownJson)
      println(s"probe ${answer.probe}: ${answer.text}")
    spark.stop()
  }
}
