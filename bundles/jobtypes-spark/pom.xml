<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>jobtypes-spark</artifactId>
  <description>The job types spark and spark-sql.</description>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>jobtypes-kit</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>runner-spark</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- The engines bundle finds these definitions in whichever built-in bundle has them. -->
      <resource>
        <directory>engines</directory>
        <targetPath>engines</targetPath>
        <excludes>
          <exclude>*/pom.xml</exclude>
          <exclude>*/target/**</exclude>
        </excludes>
      </resource>
    </resources>
  </build>
</project>
