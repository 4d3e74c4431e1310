<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <fileSets>
    <fileSet>
      <directory>src/main/distribution/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/distribution/deploy</directory>
      <outputDirectory>deploy</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
        <exclude>**/__pycache__/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>../bundles/jobtypes-mapreduce/framework/${build.folder}/mapreduce-${project.version}.jar</source>
      <outputDirectory>client</outputDirectory>
      <destName>headway-mapreduce.jar</destName>
    </file>
  </files>

  <!-- Names have no version, so that a new one replaces the old instead of standing beside it. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <includes>
        <include>dev.headway:run</include>
        <include>dev.headway:logging</include>
        <include>ch.qos.logback:*</include>
        <include>org.apache.felix:org.apache.felix.framework</include>
        <include>org.slf4j:*</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>bundles</outputDirectory>
      <outputFileNameMapping>headway-${artifact.artifactId}.jar</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.headway:*</include>
      </includes>
      <excludes>
        <exclude>dev.headway:logging</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>bundles</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}.jar</outputFileNameMapping>
      <excludes>
        <exclude>dev.headway:*</exclude>
        <exclude>org.apache.felix:org.apache.felix.framework</exclude>
        <exclude>org.slf4j:*</exclude>
        <exclude>ch.qos.logback:*</exclude>
        <!-- Only compilers need these. -->
        <exclude>com.google.errorprone:error_prone_annotations</exclude>
        <exclude>org.codehaus.mojo:animal-sniffer-annotations</exclude>
        <exclude>org.osgi:org.osgi.namespace.extender</exclude>
        <exclude>org.osgi:osgi.annotation</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
