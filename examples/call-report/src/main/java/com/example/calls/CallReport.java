package com.example.calls;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;

/** Cleans a help desk's call log, keeps it as Avro, and reports on it by country. */
public final class CallReport {
    private CallReport() {}

    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("usage: CallReport CALLS.csv OUTPUT_FOLDER");
        }
        SparkSession spark = SparkSession.builder().appName("call-report").getOrCreate();
        String cleanCalls = args[1] + "/calls";

        Dataset<Row> log = spark.read()
                .option("header", true)
                .schema("id LONG, caller STRING, seconds INT, note STRING")
                .csv(args[0]);
        clean(log).write().mode("overwrite").format("avro").save(cleanCalls);

        spark.read().format("avro").load(cleanCalls).createOrReplaceTempView("calls");
        Dataset<Row> report = spark.sql("""
                SELECT country,
                       count(*) AS calls,
                       sum(seconds) AS seconds,
                       count_if(note ILIKE '%refund%') AS refunds
                FROM calls
                GROUP BY country
                """).coalesce(1).sortWithinPartitions("country");
        report.write().mode("overwrite").option("header", true).csv(args[1] + "/report");
        spark.stop();
    }

    private static Dataset<Row> clean(Dataset<Row> log) {
        return log.withColumn("country", textFunction(Callers::country).apply(col("caller")))
                .withColumn("note", textFunction(Notes::plainText).apply(col("note")));
    }

    private static UserDefinedFunction textFunction(UDF1<String, String> function) {
        return udf(function, DataTypes.StringType);
    }
}
