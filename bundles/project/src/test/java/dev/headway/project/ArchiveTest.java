package dev.headway.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.project.NodeDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream.UnicodeExtraFieldPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest extends ProjectFixture {
  @Test
  void whatMacOsAddsIsNeitherReadNorUnpacked() throws IOException {
    project
        .file("proj/p.project", "azkaban-flow-version: 2.0")
        .file("proj/a.flow", "nodes: [{name: a, type: noop}]")
        .file("__MACOSX/proj/._a.flow", new byte[] {0, 5, 22, 7})
        .file("proj/._b.flow", new byte[] {0})
        .file(".DS_Store", new byte[] {0});
    Path archive = project.zip();

    ReadResult result = ReadResult.of(archive);
    assertThat(result.flows()).containsExactly("a");
    assertThat(result.report().findings()).isEmpty();
    assertThat(result.node("a").directory()).isEqualTo("proj");
    assertThat(unpack(archive).toFile().list()).containsExactly("proj");
  }

  @Test
  void aFlow1ProjectWorksInsideASingleTopFolder() throws IOException {
    ReadResult result =
        project
            .file("proj/", "")
            .job("proj/a")
            .file("proj/param_override.properties", "param.override.day=1")
            .readClean();

    assertThat(result.node("a").directory()).isEqualTo("proj");
    assertThat(result.flow("a").parameters()).containsOnlyKeys("day");
  }

  @Test
  void backslashesSeparateFolders() throws IOException {
    Path archive = plainZip("etl\\", "etl\\daily\\a.job", "etl/daily\\b.job");

    assertThat(ReadResult.of(archive).definition().nodes())
        .extracting(NodeDefinition::directory)
        .containsExactly("etl/daily", "etl/daily");
    assertThat(unpack(archive).resolve("etl/daily/a.job")).hasContent("type=noop");
  }

  @Test
  void utf8NamesNeedNoFlag() throws IOException {
    assertThat(
            project
                .style(zip -> zip.setUseLanguageEncodingFlag(false))
                .job("报表")
                .readClean()
                .flows())
        .containsExactly("报表");
  }

  @Test
  void aUnicodeNameBesideALegacyNameIsUsed() throws IOException {
    project
        .job("报表")
        .style(
            zip -> {
              zip.setEncoding("GBK");
              zip.setCreateUnicodeExtraFields(UnicodeExtraFieldPolicy.ALWAYS);
            });

    assertThat(project.readClean().flows()).containsExactly("报表");
  }

  @Test
  void aLegacyNameAloneIsRefusedRatherThanGarbled() throws IOException {
    project
        .job("报表")
        .style(zip -> zip.setEncoding("GBK"))
        .read()
        .hasOneError("project", "UTF-8 names");
  }

  @Test
  void executableBitsAreKept() throws IOException {
    Path directory = project.file("run", "ls", 0755).file("plain.sh", "#!/bin/sh", 0644).unpack();

    assertThat(directory.resolve("run")).isExecutable();
    assertThat(Files.isExecutable(directory.resolve("plain.sh"))).isFalse();
  }

  @Test
  void inAZipWithoutModesAScriptThatNamesItsInterpreterIsExecutable() throws IOException {
    Path directory = project.file("run", "#!/bin/sh\n").file("data", "1").unpack();

    assertThat(directory.resolve("run")).isExecutable();
    assertThat(Files.isExecutable(directory.resolve("data"))).isFalse();
  }

  @Test
  void linksWithinTheProjectAreReadThroughAndUnpackedAsLinks() throws IOException {
    Path archive =
        project.file("shared/template", "type=noop").link("jobs/a.job", "../shared/template").zip();

    assertThat(ReadResult.of(archive).flows()).containsExactly("a");
    assertThat(unpack(archive).resolve("jobs/a.job")).isSymbolicLink().hasContent("type=noop");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"../escaped", "a/../../escaped", "..\\escaped", "/escaped", "C:\\escaped"})
  void anEntryOutsideTheRootIsRefused(String name) throws IOException {
    ReadResult.of(plainZip("a.job", name)).hasOneError("project", "outside the project");
  }

  @Test
  void unpackingARefusedArchiveWritesNothing() throws IOException {
    Path archive = plainZip("a.job", "../escaped");

    assertThatThrownBy(() -> unpack(archive))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("outside the project");
    assertThat(folder.toFile().list()).containsExactly(archive.getFileName().toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "/elsewhere", "sub/root/..", "link"})
  void aLinkThatLeavesTheRootOrNeverEndsIsRefused(String target) throws IOException {
    project
        .job("a")
        .link("sub/root", "..")
        .link("link", target)
        .read()
        .hasOneError("link", "outside the project");
  }

  @Test
  void nothingIsWrittenThroughALink() throws IOException {
    project
        .job("sub/a")
        .link("link", "sub")
        .file("link/file", "")
        .read()
        .hasOneError("link", "both a folder and a file");
  }

  @Test
  void aJobThatIsADanglingLinkIsAnError() throws IOException {
    project.link("a.job", "missing").read().hasOneError("a.job", "leads to no file");
  }

  @Test
  void aFileStoredTwiceIsRefused() throws IOException {
    project.job("a").job("./a").read().hasOneError("a.job", "twice");
  }

  @Test
  void aNameTooLongForAFileSystemIsRefused() throws IOException {
    project.job("a").file("报".repeat(86), "").read().hasOneError("project", "255");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "type=noop", "PK\3\4 and no more"})
  void whatIsNotAZipIsAFinding(String content) throws IOException {
    ReadResult.of(Files.writeString(folder.resolve("p.zip"), content))
        .hasOneError("project", "not a zip");
  }

  @Test
  void anEncryptedFileIsNamed() throws IOException {
    ReadResult.of(withHeaderByte(project.job("a").zip(), 8, 1)).hasOneError("a.job", "password");
  }

  @Test
  void anUnknownCompressionMethodIsNamed() throws IOException {
    ReadResult.of(withHeaderByte(project.job("a").zip(), 10, 93)).hasOneError("a.job", "Deflate");
  }

  @Test
  void aFileThatFailsItsChecksumIsRefusedAtUpload() throws IOException {
    ReadResult.of(withHeaderByte(project.file("data", "text").job("a").zip(), 16, 0))
        .hasOneError("data", "damaged");
  }

  @Test
  void aFileLargerThanItClaimsIsCutOff() throws IOException {
    Path archive = withHeaderByte(project.file("data", new byte[1 << 16]).job("a").zip(), 26, 0);

    ReadResult.of(archive).hasOneError("data", "damaged");
    assertThatThrownBy(() -> unpack(archive)).hasMessageContaining("damaged");
    assertThat(folder.resolve("unpacked/data")).isEmptyFile();
  }

  @Test
  void damageToAnyByteGivesAFindingOrDoesNoHarm() throws IOException {
    Path archive =
        project
            .entry(new ZipArchiveEntry("a.job"), "type=noop".getBytes(UTF_8))
            .link("b", "a.job")
            .zip();
    byte[] intact = Files.readAllBytes(archive);
    for (int index = 0; index < intact.length; index++) {
      byte[] damaged = intact.clone();
      damaged[index] ^= (byte) 0xff;
      ReadResult result = ReadResult.of(Files.write(archive, damaged));
      if (result.report().findings().isEmpty()) {
        assertThat(result.node("a").type()).as("byte %d", index).isEqualTo("noop");
      }
    }
  }

  /** Sets a byte of the first entry's header in the list at the end of the zip. */
  private static Path withHeaderByte(Path archive, int offset, int value) throws IOException {
    byte[] bytes = Files.readAllBytes(archive);
    bytes[new String(bytes, ISO_8859_1).indexOf("PK\1\2") + offset] = (byte) value;
    return Files.write(archive, bytes);
  }

  /** The JDK writes names exactly as they are given. */
  private Path plainZip(String... names) throws IOException {
    Path archive = folder.resolve("plain.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (String name : names) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write("type=noop".getBytes(UTF_8));
      }
    }
    return archive;
  }

  private Path unpack(Path archive) throws IOException {
    Path directory = folder.resolve("unpacked");
    new ArchiveProjectReader().unpack(archive, directory);
    return directory;
  }
}
