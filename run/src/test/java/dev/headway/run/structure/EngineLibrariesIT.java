package dev.headway.run.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.Version;

/** Keeps the libraries with known flaws out of the engines when their jars are pinned again. */
class EngineLibrariesIT {
  /** Returns the coordinates of every jar of the engines, in the order of their class paths. */
  private static List<String> pinned() {
    return FileUtils.listFiles(new File("../bundles"), new String[] {"lock"}, true).stream()
        .filter(file -> file.getPath().matches("\\.\\./bundles/[^/]+/engines/[^/]+/jars\\.lock"))
        .flatMap(file -> Uncheck.get(() -> Files.readAllLines(file.toPath())).stream())
        .map(line -> line.substring(line.lastIndexOf(' ') + 1))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.avro:avro, 1.11.5",
    "org.apache.zookeeper:zookeeper, 3.8.6",
    "org.apache.commons:commons-compress, 1.26",
    "org.apache.commons:commons-lang3, 3.18",
    "commons-io:commons-io, 2.14",
    "commons-beanutils:commons-beanutils, 1.11",
    "com.fasterxml.jackson.core:jackson-core, 2.18.6",
    "com.nimbusds:nimbus-jose-jwt, 10.4",
    "net.minidev:json-smart, 2.5.2",
    "io.airlift:aircompressor, 2.0.3",
    "org.asynchttpclient:async-http-client, 2.12.4"
  })
  void noEngineHasAnOlderReleaseThan(String library, String oldest) {
    assertThat(pinned())
        .filteredOn(jar -> jar.startsWith(library + ":"))
        .isNotEmpty()
        .allMatch(
            jar ->
                new Version(jar.substring(jar.lastIndexOf(':') + 1)).compareTo(new Version(oldest))
                    >= 0);
  }

  @Test
  void noEngineHasJackson1() {
    assertThat(pinned()).isNotEmpty().noneMatch(jar -> jar.startsWith("org.codehaus.jackson:"));
  }

  @Test
  void avroComesBeforeTheCopyInsideHive() {
    assertThat(pinned())
        .map(jar -> jar.split(":", -1)[1])
        .containsSequence("avro", "avro-mapred", "aircompressor", "commons-lang3", "hive-exec");
  }
}
