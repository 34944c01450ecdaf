import org.apache.spark.sql.SparkSession

object DeequJob {
  import com.amazon.deequ.VerificationSuite
  import com.amazon.deequ.checks.{Check, CheckLevel}

  def main(arguments: Array[String]): Unit = {
    val data = SparkSession.builder().getOrCreate().range(5).toDF()
    val check = Check(CheckLevel.Error, "ids").hasSize(_ == 5).isComplete("id")
    println(VerificationSuite().onData(data).addCheck(check).run().status)
  }
}

object GraphFramesJob {
  def main(arguments: Array[String]): Unit = {
    val edges = SparkSession.builder().getOrCreate().range(3).selectExpr("id src", "id + 1 dst")
    println(org.graphframes.GraphFrame.fromEdges(edges).inDegrees.count())
  }
}

object ExcelJob {
  def main(arguments: Array[String]): Unit = {
    val spark = SparkSession.builder().getOrCreate()
    spark.range(4).coalesce(1).write.format("excel").option("header", "true").save("sheet.xlsx")
    println(spark.read.format("excel").option("header", "true").load("sheet.xlsx").count())
  }
}

object CirceJob {
  import io.circe.parser.decode
  import io.circe.syntax._

  def main(arguments: Array[String]): Unit =
    println(decode[Map[String, List[Int]]]("""{"a": [1, 2]}""").map(_("a").asJson.noSpaces))
}

object PureConfigJob {
  def main(arguments: Array[String]): Unit =
    println(pureconfig.ConfigSource.string("a = [1, 2]").at("a").loadOrThrow[List[Int]].sum)
}
