package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Flow 2.0 project in a folder called sales, zipped together with that folder. */
class TopFolderTest extends ProjectFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat data.csv",
        "load --table sales data.csv",
        "hadoop fs -put data.csv /warehouse/sales/data.csv",
        "mkdir sales/2024"
      })
  void withPathsFromInsideJobsRunInTheFolder(String script) throws IOException {
    zipped(script);

    assertThat(project.readClean().node("a").directory()).isEqualTo("sales");
    assertThat(dataFiles()).containsExactly("sales/data.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat sales/data.csv",
        "cat ./sales/data.csv",
        "cat \"$PWD/sales/data.csv\"",
        "cat ${PWD}/sales/data.csv",
        "cp -r sales/* .",
        "find sales -type f",
        "BASE=sales; cat $BASE/data.csv"
      })
  void withPathsFromTheRootOfTheZipNothingDiffersFromAzkaban(String script) throws IOException {
    zipped(script);

    assertThat(project.readClean().node("a").directory()).isEmpty();
    assertThat(project.unpack().toFile().list()).contains("sales");
    assertThat(dataFiles()).contains("sales/data.csv");
  }

  @Test
  void aSearchThenFindsEachFileOnce() throws IOException {
    zipped("sh sales/bin/run.sh; echo bin is done; find . -type f\n      # It reads data.csv.");

    assertThat(dataFiles()).containsExactly("sales/data.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"cat data.csv sales/data.csv", "cat *.csv; ls sales", "bin/run.sh sales/bin"})
  void withPathsOfBothKindsBothAreFound(String script) throws IOException {
    zipped(script).link("sales/latest", "../sales/data.csv");
    Path files = project.unpack();

    assertThat(project.readClean().node("a").directory()).isEmpty();
    assertThat(dataFiles()).containsExactly("data.csv", "sales/data.csv");
    assertThat(files.resolve("data.csv")).hasContent("1");
    assertThat(files.resolve("bin/run.sh")).isExecutable();
    assertThat(files.resolve("latest").toRealPath())
        .isEqualTo(files.resolve("sales/data.csv").toRealPath());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "glob.glob(os.path.join('sales', '*.txt'))",
        "python3 -m sales.etl",
        "cat data.csv sales/data.csv"
      })
  void whereAProgramMayNameTheFolderBothPathsLeadToOneFile(String script) throws IOException {
    zipped(script);
    Path files = project.unpack();

    assertThat(project.readClean().node("a").directory()).isEmpty();
    Files.writeString(files.resolve("data.csv"), "2");
    assertThat(files.resolve("sales/data.csv")).hasContent("2");
  }

  @Test
  void aJobCanCopyTheFolderOverTheRoot() throws IOException {
    zipped("cp -r sales/* . && cat data.csv");
    Path files = project.unpack();

    assertThat(Files.isSameFile(files.resolve("data.csv"), files.resolve("sales/data.csv")))
        .isFalse();
  }

  @Test
  void thePathsInAScriptCountToo() throws IOException {
    zipped("sh load.sh").file("sales/load.sh", "cat sales/data.csv");

    assertThat(dataFiles()).containsExactly("data.csv", "sales/data.csv");
  }

  @Test
  void thePathsInAReadmeDoNotCount() throws IOException {
    zipped("cat data.csv").file("sales/README.md", "See sales/data.csv.");

    assertThat(project.readClean().node("a").directory()).isEqualTo("sales");
  }

  @Test
  void aPackageWithTheFoldersNameIsNotTakenForTheFolder() throws IOException {
    zipped("python3 sales/main.py; ls sales").file("sales/sales/main.py", "");

    assertThat(project.readClean().node("a").directory()).isEqualTo("sales");
  }

  @Test
  void namesMayHaveSpaces() throws IOException {
    project
        .file("my sales/p.project", "azkaban-flow-version: 2.0")
        .file("my sales/my data.csv", "1")
        .file(
            "my sales/main.flow",
            "nodes: [{name: a, type: command, config: {command: \"cat 'my sales/my data.csv' 'my data.csv'\"}}]");
    Path files = project.unpack();

    assertThat(project.readClean().node("a").directory()).isEmpty();
    assertThat(files.resolve("my data.csv")).hasContent("1");
  }

  private TestProject zipped(String script) {
    return project
        .file("sales/p.project", "azkaban-flow-version: 2.0")
        .file(
            "sales/main.flow",
            "nodes:\n- name: a\n  type: shell\n  config:\n    script: |\n      " + script)
        .file("sales/data.csv", "1")
        .file("sales/bin/run.sh", "#!/bin/sh\n", 0755)
        .file("sales/.DS_Store", new byte[] {0})
        .file(".DS_Store", new byte[] {0})
        .file("__MACOSX/sales/._data.csv", new byte[] {0, 5});
  }

  /** The walk follows links, and would fail on a loop. */
  private List<String> dataFiles() throws IOException {
    Path files = project.unpack();
    try (Stream<Path> all = Files.walk(files, FileVisitOption.FOLLOW_LINKS)) {
      return all.map(path -> files.relativize(path).toString())
          .filter(path -> path.endsWith(".csv"))
          .sorted()
          .toList();
    }
  }
}
