<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>call-report</artifactId>
  <version>1.0</version>

  <properties>
    <!-- For Spark 4: mvn package -Dspark.version=4.1.4 -Dscala.binary.version=2.13 -->
    <spark.version>3.5.5</spark.version>
    <scala.binary.version>2.12</scala.binary.version>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2025-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Not in Spark's distribution. Spark finds the "avro" format through its service file. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-avro_${scala.binary.version}</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>com.googlecode.libphonenumber</groupId>
      <artifactId>libphonenumber</artifactId>
      <version>8.13.55</version>
    </dependency>
    <dependency>
      <groupId>org.jsoup</groupId>
      <artifactId>jsoup</artifactId>
      <version>1.18.3</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>
  <profiles>
    <profile>
      <!-- `mvn package` writes target/jarferry/, unless given -Djarferry.skip -->
      <id>jarferry</id>
      <activation>
        <property>
          <name>jarferry.skip</name>
          <value>!true</value>
        </property>
      </activation>
      <properties>
        <!-- Or the jar plugin may keep a fat jar that an earlier build left in the plain jar's place. -->
        <maven.jar.forceCreation>true</maven.jar.forceCreation>
        <jar.forceCreation>true</jar.forceCreation>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.1</version>
            <executions>
              <execution>
                <id>jarferry</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration combine.self="override">
                  <skip>${jarferry.skip}</skip>
                  <executable>sh</executable>
                  <commandlineArgs>
                    -c 'test -n "$JARFERRY" || JARFERRY=jarferry;
                    command -v "$JARFERRY" >/dev/null ||
                    echo "Cannot find $JARFERRY. Set JARFERRY, or install it on the PATH: $PATH";
                    exec "$JARFERRY" maven "$2"'
                    sh -classpath %classpath "${project.testArtifacts}"
                  </commandlineArgs>
                  <!-- With these, both lists reach jarferry in a file, so they can be of any length. -->
                  <forceJava>true</forceJava>
                  <longClasspath>true</longClasspath>
                  <classpathScope>test</classpathScope>
                  <addOutputToClasspath>false</addOutputToClasspath>
                  <environmentVariables>
                    <JARFERRY_MAVEN>
                      artifact=${project.artifact}
                      jar=${project.artifact.file}
                      target=${project.build.directory}
                      plugins=${project.build.plugins}
                      main-class=${jarferry.mainClass}
                      profile=${jarferry.profile}
                    </JARFERRY_MAVEN>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
