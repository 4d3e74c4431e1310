package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectValidator;
import dev.headway.internal.project.ProjectLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest extends ProjectFixture {
  @Test
  void everyFaultIsReportedAtOnceErrorsFirstThenByPlace() throws IOException {
    project
        .file("e.job", "tpye=noop")
        .job("d", "dependencies=c")
        .job("c", "dependencies=d")
        .job("b", "Xmx=9G", "dependencies=extarct")
        .file("a.job", "type=hive")
        .job("extract");

    assertThat(project.read().report().findings())
        .satisfiesExactly(
            finding -> assertThat(finding).asString().startsWith("b.job:2: error: 'Xmx'"),
            finding ->
                assertThat(finding)
                    .asString()
                    .startsWith("b.job:3: error")
                    .endsWith("Did you mean 'extract'?"),
            finding ->
                assertThat(finding).asString().startsWith("c.job:2: error").contains("c -> d -> c"),
            finding ->
                assertThat(finding)
                    .asString()
                    .startsWith("e.job:1: error")
                    .endsWith("Did you mean 'type'?"),
            finding -> assertThat(finding).asString().startsWith("a.job:1: warning"));
  }

  @Test
  void aBrokenFlowFileDoesNotHideTheFaultsOfAnother() throws IOException {
    project.flow("nodes: [").file("other.flow", "nodes:\n- {name: a}\n- {type: noop}");

    assertThat(project.read().report().findings())
        .extracting(finding -> finding.location().toString())
        .containsExactly("main.flow:1", "other.flow:2", "other.flow:3");
  }

  @Test
  void aBadZipEntryDoesNotHideTheFaultsOfAJob() throws IOException {
    assertThat(project.file("../x", "").job("a", "dependencies=b").read().errors()).hasSize(2);
  }

  @Test
  void aNameThatIsNowhereNearGetsNoSuggestion() throws IOException {
    assertThat(project.job("extract").job("a", "dependencies=publish").read().errors())
        .singleElement()
        .asString()
        .doesNotContain("Did you mean");
  }

  @Test
  void anInvisibleCharacterIsSpeltOut() throws IOException {
    project
        .job("load")
        .job("a", "dependencies=load\u200B")
        .read()
        .hasOneError("a.job:2", "'load<U+200B zero width space>'");
  }

  @Test
  void pastAHundredErrorsAreOnlyCounted() throws IOException {
    IntStream.range(0, 130).forEach(index -> project.file(index + ".job", ""));

    assertThat(project.read().errors()).hasSize(101).last().asString().contains("30 more errors");
  }

  @Test
  void aValidatorAddsFindingsUntilItIsRemoved() throws IOException {
    ArchiveProjectReader reader = new ArchiveProjectReader();
    ProjectValidator validator =
        definition -> List.of(Finding.error(definition.nodes().get(0).location(), "No owner."));
    Path archive = project.job("a").zip();

    reader.addValidator(validator);
    new ReadResult(reader.read(archive, List.of(), Set.of(), ProjectLimits.DEFAULT))
        .hasOneError("a.job:1", "No owner.");
    reader.removeValidator(validator);
    assertThat(reader.read(archive, List.of(), Set.of(), ProjectLimits.DEFAULT).findings())
        .isEmpty();
  }

  @Test
  void aValidatorThatFailsCostsOnlyAWarning() throws IOException {
    ArchiveProjectReader reader = new ArchiveProjectReader();
    reader.addValidator(
        definition -> {
          throw new IllegalStateException("broken");
        });

    new ReadResult(reader.read(project.job("a").zip(), List.of(), Set.of(), ProjectLimits.DEFAULT))
        .hasOneWarning("project", "validator");
  }
}
