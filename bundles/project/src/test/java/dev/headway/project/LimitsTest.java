package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.zip.UnrecognizedExtraField;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipShort;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.NullInputStream;
import org.junit.jupiter.api.Test;

class LimitsTest extends ProjectFixture {
  private static final int JOBS = 100_000;

  @Test
  void aChainAndAFanOfAHundredThousandJobFilesAreRead() throws IOException {
    // One project tests both shapes: the last job depends on every job of the chain.
    project.job("j0").job("end", "dependencies=" + repeat(JOBS, index -> "j" + index + ","));
    for (int index = 1; index < JOBS; index++) {
      project.job("j" + index, "dependencies=j" + (index - 1));
    }
    ReadResult result = project.readClean();

    assertThat(result.flows()).containsExactly("end");
    assertThat(result.parents("end")).hasSize(JOBS);
    assertThat(result.parents("j99999")).containsExactly("j99998");
  }

  @Test
  void aChainOfAHundredThousandNodesIsReadLastFirst() throws IOException {
    project.flow(
        "nodes:\n"
            + repeat(
                JOBS,
                index ->
                    "- {name: j" + index + ", type: noop, dependsOn: [j" + (index + 1) + "]}\n")
            + "- {name: j"
            + JOBS
            + ", type: noop}");

    assertThat(project.readClean().members("main")).hasSize(JOBS + 1);
  }

  @Test
  void aFanOfAHundredThousandNodesIsRead() throws IOException {
    project.flow(
        "nodes:\n- {name: start, type: noop}\n"
            + repeat(JOBS, index -> "- {name: j" + index + ", type: noop, dependsOn: [start]}\n"));

    assertThat(project.readClean().flow("main").endNodes()).hasSize(JOBS);
  }

  @Test
  void aLongCycleIsShortenedInItsMessage() throws IOException {
    project
        .flow(
            "nodes:\n"
                + repeat(
                    1000,
                    index ->
                        "- {name: j"
                            + index
                            + ", type: noop, dependsOn: [j"
                            + (index + 1) % 1000
                            + "]}\n"))
        .read()
        .hasOneError("main.flow:2", "j19 -> (980 more) -> j0");
  }

  @Test
  void linksWithLongTargetsAreBoundedTogether() throws IOException {
    project.job("a");
    for (int index = 0; index < 10_001; index++) {
      ZipArchiveEntry link = new ZipArchiveEntry("link" + index);
      link.setUnixMode(0120777);
      project.entry(link, ("./".repeat(500) + "a.job").getBytes(StandardCharsets.UTF_8));
    }

    assertThat(project.read().errors()).singleElement().asString().contains("10,000,000 steps");
  }

  @Test
  void aZipBombIsRefused() throws IOException {
    byte[] zeros = new byte[16 << 20];
    project.job("a").style(zip -> zip.setLevel(6));
    IntStream.range(0, 16).forEach(index -> project.file("zeros" + index, zeros));

    project.read().hasOneError("zeros15", "more than 256 MB");
  }

  @Test
  void noZipMayUnpackToMoreThanSixteenGigabytes() throws IOException {
    // Large enough that the compression ratio is allowed. The zip is refused before its bytes are
    // read.
    long packed = 200L << 20;
    ZipArchiveEntry entry = new ZipArchiveEntry("data");
    entry.setMethod(ZipArchiveEntry.DEFLATED);
    entry.setCrc(0);
    entry.setCompressedSize(packed);
    entry.setSize((16L << 30) + 1);
    project.style(
        zip -> Uncheck.run(() -> zip.addRawArchiveEntry(entry, new NullInputStream(packed))));

    project.read().hasOneError("data", "more than 16,384 MB");
  }

  @Test
  void measuringManyFlowsThatShareTheirJobsIsBounded() throws IOException {
    project.job("j0");
    IntStream.range(1, 5000)
        .forEach(link -> project.job("j" + link, "dependencies=j" + (link - 1)));
    for (int flow = 0; flow < 1000; flow++) {
      project
          .job("end" + flow, "dependencies=j4999")
          .file("user" + flow + ".job", "type=flow\nflow.name=end" + flow);
    }

    assertThat(project.read().errors())
        .singleElement()
        .asString()
        .contains("10,000,000 nodes in its embedded flows");
  }

  @Test
  void aZipWhoseListOfFilesWouldFillTheHeapIsRefused() throws IOException {
    UnrecognizedExtraField padding = new UnrecognizedExtraField();
    padding.setHeaderId(new ZipShort(0x4242));
    padding.setLocalFileDataData(new byte[60_000]);
    for (int index = 0; index < 300; index++) {
      ZipArchiveEntry entry = new ZipArchiveEntry("file" + index);
      entry.addExtraField(padding);
      project.entry(entry, new byte[0]);
    }

    project.read().hasOneError("project", "33,554,432 bytes in its zip's list of files");
  }

  @Test
  void impliedFoldersCountAsEntries() throws IOException {
    IntStream.range(0, 3000).forEach(index -> project.file(index + "/d".repeat(100), ""));

    project.read().hasOneError("project", "300,000 files and folders");
  }

  @Test
  void definitionsAreBoundedBeforeTheyAreHeld() throws IOException {
    project.file("a.job", new byte[(64 << 20) + 1]).read().hasOneError("a.job", "67,108,864 bytes");
  }

  @Test
  void aDataFileCalledPropertiesIsRefused() throws IOException {
    project
        .file("a.properties", "k=v\n".repeat(200_001))
        .read()
        .hasOneError("a.properties:200001", "200,000 keys");
  }

  @Test
  void aLongInheritedListOfDependenciesCountsForEachJob() throws IOException {
    project.job("a").file("sub/all.properties", "dependencies=" + "a,".repeat(500_000));
    IntStream.range(0, 4).forEach(index -> project.job("sub/j" + index));

    project.read().hasOneError("sub/all.properties:1", "2,000,000 dependencies");
  }

  @Test
  void anAliasBombIsRefused() throws IOException {
    project
        .flow(
            "l0: &l0 [x]\n"
                + repeat(
                    30,
                    level ->
                        "l"
                            + (level + 1)
                            + ": &l"
                            + (level + 1)
                            + " ["
                            + ("*l" + level + ",").repeat(9)
                            + "]\n"))
        .read()
        .hasOneError("main.flow:8", "4,000,000", "aliases");
  }

  @Test
  void anAliasCannotContainItself() throws IOException {
    assertThat(project.flow("nodes: &all [{name: a, type: flow, nodes: *all}]").read().errors())
        .anyMatch(error -> error.contains("'*all'"));
  }

  @Test
  void deepYamlIsRefused() throws IOException {
    project.flow("nodes: " + "[".repeat(10_000)).read().hasOneError("main.flow:1", "120 deep");
  }

  @Test
  void aVastYamlValueIsRefused() throws IOException {
    project
        .flow("config:\n  x: " + "y".repeat(2 << 20))
        .read()
        .hasOneError("main.flow:2", "1,048,576 characters");
  }

  @Test
  void jobsEmbedFiftyDeepAndNoDeeper() throws IOException {
    assertThat(embeddedJobs(50).readClean().flows()).hasSize(51);
    embeddedJobs(51).read().hasOneError("f51.job:2", "50 deep");
  }

  @Test
  void nodesEmbedFiftyDeepAndNoDeeper() throws IOException {
    assertThat(embeddedNodes(50).readClean().definition().flows()).hasSize(51);
    embeddedNodes(51).read().hasOneError("main.flow:1", "50 deep");
  }

  @Test
  void embeddingThatDoublesAtEachLevelIsRefused() throws IOException {
    project.job("f0");
    for (int level = 1; level <= 40; level++) {
      String embedding = "type=flow\nflow.name=f" + (level - 1);
      project
          .file("twin" + level + ".job", embedding)
          .file("f" + level + ".job", embedding + "\ndependencies=twin" + level);
    }

    project.read().hasOneError("f18.job:1", "500,000 nodes");
  }

  private TestProject embeddedJobs(int depth) {
    TestProject nested = new TestProject(folder).job("f0");
    IntStream.range(0, depth)
        .forEach(
            level -> nested.file("f" + (level + 1) + ".job", "type=flow\nflow.name=f" + level));
    return nested;
  }

  private TestProject embeddedNodes(int depth) {
    return new TestProject(folder)
        .flow(
            "nodes: "
                + "[{name: f, type: flow, nodes: ".repeat(depth)
                + "[{name: a, type: noop}]"
                + "}]".repeat(depth));
  }

  private static String repeat(int times, IntFunction<String> part) {
    return IntStream.range(0, times).mapToObj(part).collect(Collectors.joining());
  }
}
