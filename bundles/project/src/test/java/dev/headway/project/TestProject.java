package dev.headway.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.ProjectLimits;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** A project's zip, built file by file. */
final class TestProject {
  static final List<JobTypeDescription> TYPES =
      List.of(
          new JobTypeDescription(
              "command", "", List.of(new PropertyDescription("command", "", true, false))),
          new JobTypeDescription(
              "shell", "", List.of(new PropertyDescription("script", "", true, true))),
          new JobTypeDescription("noop", "", List.of()));

  private final Path folder;
  private final List<Map.Entry<ZipArchiveEntry, byte[]>> entries = new ArrayList<>();
  private Consumer<ZipArchiveOutputStream> style = zip -> {};

  TestProject(Path folder) {
    this.folder = folder;
  }

  TestProject file(String name, String content) {
    return file(name, content.getBytes(UTF_8));
  }

  TestProject file(String name, byte[] content) {
    return entry(new ZipArchiveEntry(name), content);
  }

  TestProject file(String name, String content, int permissions) {
    ZipArchiveEntry entry = new ZipArchiveEntry(name);
    entry.setUnixMode(permissions);
    return entry(entry, content.getBytes(UTF_8));
  }

  TestProject link(String name, String target) {
    return file(name, target, UnixStat.LINK_FLAG | 0777);
  }

  /** A Flow 1.0 job of type noop, whose further lines start at line 2. */
  TestProject job(String name, String... lines) {
    return file(name + ".job", "type=noop\n" + String.join("\n", lines));
  }

  /** The Flow 2.0 flow {@code main}, with its {@code .project} file. */
  TestProject flow(String yaml) {
    return file("flow20.project", "azkaban-flow-version: 2.0").file("main.flow", yaml);
  }

  TestProject style(Consumer<ZipArchiveOutputStream> settings) {
    style = settings;
    return this;
  }

  TestProject entry(ZipArchiveEntry entry, byte[] content) {
    entries.add(Map.entry(entry, content));
    return this;
  }

  Path zip() throws IOException {
    Path archive = Files.createTempFile(folder, "project", ".zip");
    try (ZipArchiveOutputStream zip =
        new ZipArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
      zip.setLevel(1);
      style.accept(zip);
      for (Map.Entry<ZipArchiveEntry, byte[]> entry : entries) {
        zip.putArchiveEntry(entry.getKey());
        zip.write(entry.getValue());
        zip.closeArchiveEntry();
      }
    }
    return archive;
  }

  ReadResult read(String... definedKeys) throws IOException {
    return new ReadResult(
        new ArchiveProjectReader().read(zip(), TYPES, Set.of(definedKeys), ProjectLimits.DEFAULT));
  }

  ReadResult read(EnvironmentChoice environment) throws IOException {
    return new ReadResult(
        new ArchiveProjectReader()
            .read(zip(), TYPES, Set.of(), ProjectLimits.DEFAULT, environment));
  }

  /** Reads a project that must have neither errors nor warnings. */
  ReadResult readClean() throws IOException {
    ReadResult result = read();
    assertThat(result.report().findings()).isEmpty();
    return result;
  }

  Path unpack() throws IOException {
    Path directory = Files.createTempDirectory(folder, "unpacked");
    new ArchiveProjectReader().unpack(zip(), directory);
    return directory;
  }
}
