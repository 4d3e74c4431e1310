package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class Flow1Test extends ProjectFixture {
  @Test
  void eachJobThatNothingDependsOnNamesAFlowOfItsAncestors() throws IOException {
    ReadResult result =
        project
            .job("extract")
            .job("load", "dependencies=extract")
            .job("audit", "dependencies=extract")
            .job("alone")
            .readClean();

    assertThat(result.flows()).containsExactly("alone", "audit", "load");
    assertThat(result.members("load")).containsExactly("extract", "load");
    assertThat(result.members("audit")).containsExactly("audit", "extract");
  }

  @Test
  void aRootNodeNamesAFlowThoughOthersDependOnIt() throws IOException {
    ReadResult result =
        project
            .job("a")
            .job("b", "dependencies=a", "root.node=true")
            .job("c", "dependencies=b")
            .readClean();

    assertThat(result.flows()).containsExactly("b", "c");
    assertThat(result.members("b")).containsExactly("a", "b");
  }

  @Test
  void dependenciesComeFromAnyFolderWithoutBlanksOrRepeats() throws IOException {
    ReadResult result =
        project.job("x/a").job("y/z/b").job("c", "dependencies= a ,, b,a, ").readClean();

    assertThat(result.parents("c")).containsExactly("a", "b");
    assertThat(result.node("b").directory()).isEqualTo("y/z");
  }

  @Test
  void hiddenFilesOtherCasesAndFlowFilesAreIgnored() throws IOException {
    project
        .job("a")
        .file(".draft.job", "junk")
        .file("b.JOB", "junk")
        .file("c.flow", "[")
        .file(".project", "<xml/>");

    assertThat(project.readClean().flows()).containsExactly("a");
  }

  @Test
  void aDeeperFolderWinsAndWithinAFolderTheLaterName() throws IOException {
    project
        .file("z.properties", "x=root\ny=root\nz=root")
        .file("sub/b.properties", "x=b")
        .file("sub/a.properties", "x=a\ny=a")
        .file("other/c.properties", "z=other")
        .job("sub/deep/job");

    assertThat(project.readClean().definition().inheritedIn("sub/deep"))
        .containsOnly(
            Map.entry("x", new Property("b", new Location("sub/b.properties", 1))),
            Map.entry("y", new Property("a", new Location("sub/a.properties", 2))),
            Map.entry("z", new Property("root", new Location("z.properties", 3))));
  }

  @Test
  void structuralKeysCanBeInherited() throws IOException {
    ReadResult result =
        project
            .job("first")
            .file(
                "sub/all.properties",
                "type=noop\ndependencies=first\ncondition=one_success\nroot.node=true")
            .file("sub/second.job", "")
            .job("third", "dependencies=second")
            .readClean();

    assertThat(result.node("second").type()).isEqualTo("noop");
    assertThat(result.node("second").condition()).isEqualTo("one_success");
    assertThat(result.parents("second")).containsExactly("first");
    assertThat(result.flows()).containsExactly("second", "third");
  }

  @Test
  void structuralKeysTakeNoSubstitution() throws IOException {
    project
        .job("a")
        .job("b", "parent=a", "dependencies=${parent}")
        .read()
        .hasOneError("b.job:3", "'${parent}'", "not replaced");
  }

  @Test
  void anEmbeddedFlowIsOneNodeAndStaysRunnableAlone() throws IOException {
    ReadResult result =
        project.job("inner").file("outer.job", "type=flow\nflow.name=inner\nday=1").readClean();

    assertThat(result.flows()).containsExactly("inner", "outer");
    assertThat(result.members("outer")).containsExactly("outer");
    assertThat(result.node("outer").flowId()).isEqualTo("inner");
    assertThat(result.value("outer", "day")).isEqualTo("1");
  }

  @Test
  void onlyPrefixedKeysOfTheRootOverrideFileAreFlowParameters() throws IOException {
    project
        .job("a")
        .file("param_override.properties", "param.override.day=1\nplain=2")
        .file("sub/param_override.properties", "param.override.hour=3");

    assertThat(project.read().flow("a").parameters()).containsOnlyKeys("day");
  }

  @Test
  void aNameIsUniqueAcrossFolders() throws IOException {
    project.job("x/a").job("y/a").read().hasOneError("y/a.job:1", "already used at x/a.job");
  }

  @Test
  void aJobNeedsAType() throws IOException {
    project.file("a.job", "command=ls").read().hasOneError("a.job:1", "has no 'type'");
  }

  @Test
  void noJobIsCalledRoot() throws IOException {
    project.job("ROOT").read().hasOneError("ROOT.job:1", "reserved");
  }

  @Test
  void aJobCannotDependOnItself() throws IOException {
    project.job("a", "dependencies=a").read().hasOneError("a.job:2", "depends on itself");
  }

  @Test
  void aCycleThatLeadsToNoFlowIsReportedWithItsPath() throws IOException {
    project
        .job("fine")
        .job("a", "dependencies=b")
        .job("b", "dependencies=c")
        .job("c", "dependencies=a")
        .read()
        .hasOneError("a.job:2", "a -> b -> c -> a");
  }

  @Test
  void aCyclesPathLeavesOutTheJobsThatOnlyLeadToIt() throws IOException {
    project
        .job("a", "dependencies=b")
        .job("b", "dependencies=c")
        .job("c", "dependencies=b")
        .read()
        .hasOneError("b.job:2", ": b -> c -> b.");
  }

  @Test
  void anUnknownFlowNameGetsASuggestion() throws IOException {
    project
        .job("nightly")
        .file("a.job", "type=flow\nflow.name=nigthly")
        .read()
        .hasOneError("a.job:2", "Did you mean 'nightly'?");
  }

  @Test
  void embeddingAJobThatNamesNoFlowPointsToRootNode() throws IOException {
    project
        .job("a")
        .job("b", "dependencies=a")
        .file("c.job", "type=flow\nflow.name=a")
        .read()
        .hasOneError("c.job:2", "root.node=true");
  }

  @Test
  void anEmbeddingNodeNeedsAFlowName() throws IOException {
    project.file("a.job", "type=flow").read().hasOneError("a.job:1", "has no 'flow.name'");
  }

  @Test
  void anEmbeddingCycleIsReportedWithItsPath() throws IOException {
    project
        .file("a.job", "type=flow\nflow.name=end")
        .job("end", "dependencies=a")
        .read()
        .hasOneError("a.job:2", "a -> end -> a");
  }

  @Test
  void aConditionMayReadAnyJobOfTheProject() throws IOException {
    project.job("a", "condition=${z:rows} >= 1 ").job("z");

    assertThat(project.readClean().node("a").condition()).isEqualTo("${z:rows} >= 1");
  }

  @Test
  void aBadConditionIsAnError() throws IOException {
    project
        .job("a", "condition=all_sucess")
        .read()
        .hasOneError("a.job:2", "Did you mean 'all_success'?");
  }
}
