package probe;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;
import probe.library.Library;
import scala.Tuple2;

/** Prints what the driver and an executor can load and read, one fact a line. */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("probe"))) {
            String shuffled = spark.parallelize(List.of(1, 2), 1)
                    .mapToPair(number -> new Tuple2<>(0, number))
                    .reduceByKey(Integer::sum, 1)
                    .map(sum -> facts("executor") + "executor.sum=" + sum._2() + "\n")
                    .first();
            System.out.print(facts("driver") + shuffled);
            System.out.println("driver.arguments=" + Arrays.toString(args));
        }
    }

    /** The way that docs/deploying.md gives. */
    static File shipped(String name) {
        File file = new File(SparkFiles.get(name));
        return file.exists() ? file : new File(name);
    }

    private static native int answer();

    private static String facts(String side) {
        return fact(side, "file", () -> Files.readString(shipped("job.conf").toPath()))
                + fact(side, "archive", () -> Files.readString(new File(shipped("tables"), "eu/rates.csv").toPath()))
                + fact(side, "resource", () -> resource("/job.conf"))
                + fact(side, "library", Library::name)
                + fact(side, "first", () -> resource("/application-first.txt") + resource("/build-order.txt"))
                + fact(side, "shuffle", () -> SparkEnv.get().shuffleManager().toString())
                + fact(side, "serializer", () -> SparkEnv.get().serializer().getClass().getName())
                + fact(side, "site", () -> resource("/vendor.txt"))
                + fact(side, "native", () -> {
                    System.loadLibrary("probe");
                    return answer();
                });
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Probe.class.getResourceAsStream(name)) {
            return in == null ? "none" : new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String fact(String side, String name, Callable<Object> source) {
        try {
            return side + "." + name + "=" + source.call() + "\n";
        } catch (Exception | LinkageError failure) {
            return side + "." + name + "=" + failure.getClass().getSimpleName() + "\n";
        }
    }
}
