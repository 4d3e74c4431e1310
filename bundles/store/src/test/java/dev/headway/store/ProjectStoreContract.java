package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.user.Right;
import dev.headway.internal.project.NewVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What every database must do with projects. */
abstract class ProjectStoreContract extends StoreFixture {
  ProjectStoreContract(DatabaseOpener opener) {
    super(opener);
  }

  private String archive(Project project, int version) throws IOException {
    try (InputStream in = archives.open(projects.version(project.id(), version).archiveHash())) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void aProjectAndItsVersionSurviveAReopening() throws IOException {
    Project project = create("Sales");
    assertThat(project)
        .isEqualTo(
            new Project(
                project.id(),
                "Sales",
                "Sales é",
                0,
                "ann",
                10,
                10,
                false,
                ProjectRules.ownedBy("ann")));
    upload(project, "abc", DEFINITION);
    reopen();
    assertThat(projects.find("Sales"))
        .contains(
            new Project(
                project.id(),
                "Sales",
                "Sales é",
                1,
                "bob",
                20,
                10,
                false,
                ProjectRules.ownedBy("ann")));
    assertThat(projects.version(project.id(), 1))
        .isEqualTo(
            new ProjectVersion(
                project.id(),
                "Sales",
                1,
                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
                "bob",
                20));
    assertThat(projects.definition(project.id(), 1)).isEqualTo(DEFINITION);
  }

  @Test
  void namesAreFoundTakenAndSortedInAnyCase() {
    Project upper = create("Billing");
    Project lower = create("audit");
    assertThat(projects.find("BILLING")).contains(upper);
    assertThat(projects.create("billing", "Another", "eve", 11)).isEmpty();
    assertThat(projects.list()).containsExactly(lower, upper);
  }

  @Test
  void laterUploadsLeaveEarlierVersionsAsTheyWere() throws IOException {
    Project project = create("sales");
    upload(project, "first", DEFINITION);
    upload(project, "second", ProjectDefinition.EMPTY);
    assertThat(upload(project, "first", DEFINITION)).map(Project::version).contains(3);
    assertThat(List.of(archive(project, 1), archive(project, 2), archive(project, 3)))
        .containsExactly("first", "second", "first");
    assertThat(projects.definition(project.id(), 1)).isEqualTo(DEFINITION);
    assertThat(projects.definition(project.id(), 2)).isEqualTo(ProjectDefinition.EMPTY);
  }

  @Test
  void deletingFreesTheNameAndKeepsTheVersionsForOldRuns() throws IOException {
    Project deleted = create("sales");
    upload(deleted, "old", DEFINITION);
    projects.delete(deleted.id());
    assertThat(projects.find("sales")).isEmpty();

    Project again = create("SALES");
    assertThat(again.id()).isNotEqualTo(deleted.id());
    assertThat(upload(deleted, "late", DEFINITION)).isEmpty();
    assertThat(projects.list()).containsExactly(again);
    assertThat(archive(deleted, 1)).isEqualTo("old");
    assertThat(projects.definition(deleted.id(), 1)).isEqualTo(DEFINITION);
  }

  @Test
  void anArchiveThatCannotBeKeptChangesNothing() {
    Project project = create("sales");
    assertThatThrownBy(
            () ->
                projects.addVersion(
                    project.id(),
                    new NewVersion(folder.resolve("absent.zip"), DEFINITION),
                    "bob",
                    20))
        .isInstanceOf(RefusedException.class);
    assertThat(projects.find("sales")).contains(project);
    assertThatThrownBy(() -> projects.version(project.id(), 1))
        .hasMessageContaining("no version 1");
  }

  @Test
  void onlyAHashNamesAnArchive() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside.zip"), "private");
    assertThatThrownBy(() -> archives.open(outside.toString().replace(".zip", "")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void rulesAndOverridesAreKeptAndOverridesBelongToOneVersion() throws IOException {
    long id = upload(create("sales"), "abc", DEFINITION).orElseThrow().id();
    UnaryOperator<ProjectRules> change =
        rules ->
            rules
                .withGrant(ProjectRules.Grantee.GROUP, "etl", Set.of(Right.READ))
                .withLock("f", "");
    projects.changeRules(id, change);
    projects.override(id, 1, 0, Map.of("a", "1"), "ann");
    projects.override(id, 1, 1, Map.of("b", "2"), "bob");
    projects.override(id, 1, 1, null, "bob");
    assertThat(projects.overriders(id, 1)).containsExactly("ann");
    reopen();
    assertThat(projects.find(id).orElseThrow().rules())
        .isEqualTo(change.apply(ProjectRules.ownedBy("ann")));
    assertThat(projects.overrides(id, 1)).isEqualTo(Map.of(0, Map.of("a", "1")));
    assertThat(projects.overrides(id, 2)).isEmpty();
  }

  @Test
  void aDependencyIsKeptOnlyIfItHasItsHash() throws IOException {
    String sha1 = "a9993e364706816aba3e25717850c26c9cd0d89d";
    assertThat(archives.putJar(sha1, new ByteArrayInputStream("abd".getBytes(UTF_8)))).isFalse();
    assertThat(archives.hasJar(sha1)).isFalse();
    assertThat(archives.putJar(sha1, new ByteArrayInputStream("abc".getBytes(UTF_8)))).isTrue();
    try (InputStream jar = archives.open(sha1)) {
      assertThat(jar).hasContent("abc");
    }
  }
}
