import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs a standby NameNode, an active one and a DataNode on loopback, as secure-site.xml in the folder
 * says, until standard input closes. Writes their HTTPS ports to "ports" and prints "ready".
 */
public final class SecureHdfs {
    private SecureHdfs() {}

    public static void main(String[] args) {
        try {
            Path folder = Path.of(args[0]);
            Configuration conf = new Configuration();
            conf.addResource(folder.resolve("secure-site.xml").toUri().toURL());
            UserGroupInformation.setConfiguration(conf);
            MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile())
                    .nnTopology(MiniDFSNNTopology.simpleHATopology())
                    .checkDataNodeHostConfig(true)
                    .build();
            hdfs.transitionToActive(1);
            hdfs.waitActive(1);
            Files.writeString(folder.resolve("ports"), hdfs.getNameNode(0).getHttpsAddress().getPort() + " "
                    + hdfs.getNameNode(1).getHttpsAddress().getPort());
            System.out.println("ready");
            System.in.readAllBytes();
        } catch (Throwable failure) {
            failure.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }
}
