package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackTest {
  @TempDir Path source;
  @TempDir Path output;
  private final ArchiveProjectReader reader = new ArchiveProjectReader();

  @Test
  void aDirectoryComesBackWithItsNamesFoldersAndExecutableBits() throws IOException {
    Files.createDirectory(source.resolve("empty"));
    Files.writeString(source.resolve("报表.job"), "type=noop");
    Files.setPosixFilePermissions(
        Files.writeString(source.resolve("run"), "ls"),
        PosixFilePermissions.fromString("rwx------"));

    Path copy = roundTrip();

    assertThat(copy.resolve("empty")).isEmptyDirectory();
    assertThat(copy.resolve("run")).isExecutable().hasContent("ls");
    assertThat(copy.resolve("报表.job")).hasContent("type=noop");
    assertThat(Files.isExecutable(copy.resolve("报表.job"))).isFalse();
  }

  @Test
  void theSameFilesGiveTheSameZip() throws IOException {
    Path job = Files.writeString(source.resolve("a.job"), "type=noop");
    reader.pack(source, output.resolve("first.zip"), note -> {});
    Files.setLastModifiedTime(job, FileTime.fromMillis(0));
    reader.pack(source, output.resolve("second.zip"), note -> {});

    assertThat(output.resolve("second.zip")).hasSameBinaryContentAs(output.resolve("first.zip"));
  }

  @Test
  void gitMacMetadataAndTheZipItselfAreLeftOut() throws IOException {
    Files.writeString(Files.createDirectory(source.resolve(".git")).resolve("HEAD"), "x");
    for (String name : List.of(".DS_Store", ".hidden", "self.zip")) {
      Files.writeString(source.resolve(name), "x");
    }

    reader.pack(source, source.resolve("self.zip"), note -> {});
    reader.unpack(source.resolve("self.zip"), output);

    assertThat(output.toFile().list()).containsExactly(".hidden");
  }

  @Test
  void aLinkIsPackedAsTheFileThatItStandsFor() throws IOException {
    Files.createSymbolicLink(
        source.resolve("a.job"), Files.writeString(output.resolve("template"), "type=noop"));

    Path job = roundTrip().resolve("a.job");

    assertThat(job).hasContent("type=noop");
    assertThat(Files.isSymbolicLink(job)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"missing, is broken", "., makes a loop"})
  void aLinkThatCannotBeFollowedIsRefused(String target, String message) throws IOException {
    Files.createSymbolicLink(source.resolve("link"), Path.of(target));

    assertThatThrownBy(this::roundTrip)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("'link'", message);
    assertThat(output).isEmptyDirectory();
  }

  @Test
  void aDirectoryPastTheLimitIsRefusedBeforeAnyOfItIsWritten() throws IOException {
    try (RandomAccessFile sparse = new RandomAccessFile(source.resolve("data").toFile(), "rw")) {
      sparse.setLength(ProjectReader.MAX_ARCHIVE_BYTES + 1);
    }

    assertThatThrownBy(this::roundTrip)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("4,294,967,296");
    assertThat(output).isEmptyDirectory();
    ReadResult.of(source.resolve("data")).hasOneError("project", "4,294,967,296");
  }

  private Path roundTrip() throws IOException {
    reader.pack(source, output.resolve("project.zip"), note -> {});
    reader.unpack(output.resolve("project.zip"), output.resolve("copy"));
    return output.resolve("copy");
  }
}
