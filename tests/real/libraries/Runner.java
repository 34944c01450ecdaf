import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import org.apache.spark.sql.SparkSession;

/** Runs many thin jars in one Spark, each in a loader below Spark's, as spark-submit makes it. */
public final class Runner {
    /** Each argument is CLASS=JAR. */
    public static void main(String[] jobs) throws Exception {
        for (String job : jobs) {
            String[] parts = job.split("=", 2);
            URL[] jar = {new File(parts[1]).toURI().toURL()};
            ClassLoader loader = new URLClassLoader(jar, SparkSession.class.getClassLoader());
            Thread.currentThread().setContextClassLoader(loader);
            System.out.print(parts[0] + ": ");
            loader.loadClass(parts[0]).getMethod("main", String[].class)
                .invoke(null, (Object) new String[0]);
            SparkSession.getActiveSession().foreach(session -> {
                session.stop();
                return null;
            });
        }
    }
}
