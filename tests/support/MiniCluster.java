import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Runs HDFS and YARN on loopback in the folder given, until standard input closes.
 * Prints "ready" once conf/ holds what a client needs.
 */
public final class MiniCluster {
    private static final String LOOPBACK = "127.0.0.1";

    private MiniCluster() {}

    public static void main(String[] args) {
        int status = 0;
        try {
            run(Path.of(args[0]));
        } catch (Throwable failure) {
            failure.printStackTrace();
            status = 1;
        }
        // The daemons' threads would keep the JVM alive, and their data is thrown away.
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(status);
    }

    private static void run(Path folder) throws Exception {
        MiniDFSCluster hdfs = new MiniDFSCluster.Builder(hdfsSettings(), folder.resolve("hdfs").toFile()).build();
        hdfs.waitActive();
        String fileSystem = "hdfs://" + LOOPBACK + ":" + hdfs.getNameNodePort();
        String webHdfs = LOOPBACK + ":" + hdfs.getNameNode().getHttpAddress().getPort();

        MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
        yarn.init(yarnSettings(fileSystem));
        yarn.start();
        if (!yarn.waitForNodeManagersToConnect(60_000)) {
            throw new IOException("the NodeManager did not register");
        }

        Configuration live = yarn.getConfig();
        Path conf = Files.createDirectories(folder.resolve("conf"));
        writeSite(conf.resolve("core-site.xml"), "fs.defaultFS", fileSystem);
        writeSite(conf.resolve("hdfs-site.xml"), "dfs.namenode.http-address", webHdfs, "dfs.replication", "1");
        writeSite(conf.resolve("yarn-site.xml"),
                YarnConfiguration.RM_HOSTNAME, LOOPBACK,
                YarnConfiguration.RM_ADDRESS, live.get(YarnConfiguration.RM_ADDRESS),
                YarnConfiguration.RM_SCHEDULER_ADDRESS, live.get(YarnConfiguration.RM_SCHEDULER_ADDRESS),
                YarnConfiguration.RM_WEBAPP_ADDRESS, live.get(YarnConfiguration.RM_WEBAPP_ADDRESS),
                "yarn.resourcemanager.connect.max-wait.ms", "10000",
                "yarn.client.application-client-protocol.poll-interval-ms", "50");
        System.out.println("ready");
        System.in.readAllBytes();
    }

    private static Configuration hdfsSettings() {
        Configuration conf = new Configuration();
        conf.set("dfs.namenode.rpc-bind-host", LOOPBACK);
        conf.set("dfs.namenode.http-bind-host", LOOPBACK);
        conf.set("dfs.datanode.hostname", LOOPBACK);
        conf.setInt("dfs.replication", 1);
        conf.setInt("dfs.heartbeat.interval", 1);
        conf.setInt("dfs.block.scanner.volume.bytes.per.second", 0);
        return conf;
    }

    private static Configuration yarnSettings(String fileSystem) {
        Configuration conf = new YarnConfiguration();
        conf.set("fs.defaultFS", fileSystem);
        conf.set(YarnConfiguration.RM_HOSTNAME, LOOPBACK);
        conf.set(YarnConfiguration.RM_BIND_HOST, LOOPBACK);
        conf.set(YarnConfiguration.NM_BIND_HOST, LOOPBACK);

        // The jars hold no capacity-scheduler.xml.
        conf.set("yarn.scheduler.capacity.root.queues", "default");
        conf.setInt("yarn.scheduler.capacity.root.default.capacity", 100);
        conf.setInt("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
        conf.setInt("yarn.scheduler.capacity.node-locality-delay", -1);
        conf.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 16384);
        conf.setBoolean(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false);
        conf.setInt(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);

        conf.setInt(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 100);
        conf.setBoolean(YarnConfiguration.NM_CONTAINER_MONITOR_ENABLED, false);
        conf.setBoolean(YarnConfiguration.NM_PMEM_CHECK_ENABLED, false);
        conf.setBoolean(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false);
        return conf;
    }

    private static void writeSite(Path file, String... keysAndValues) throws IOException {
        Configuration site = new Configuration(false);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            site.set(keysAndValues[i], keysAndValues[i + 1]);
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            site.writeXml(out);
        }
    }
}
