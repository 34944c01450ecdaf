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
