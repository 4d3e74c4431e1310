package dev.headway.testing.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The files of a project, to be zipped or written to a directory. */
public final class ProjectFiles {
  private final Map<String, byte[]> files = new LinkedHashMap<>();

  public static ProjectFiles of(String name, String text) {
    return new ProjectFiles().file(name, text);
  }

  public static ProjectFiles flow(String name, String yaml) {
    return of("p.project", "azkaban-flow-version: 2.0\n").file(name + ".flow", yaml);
  }

  /** A project whose one job, and so its one flow, is named {@code job}. */
  public static ProjectFiles script(String script, String... properties) {
    return new ProjectFiles().job("job", script, properties);
  }

  /** Adds a job that runs a script with sh. */
  public ProjectFiles job(String name, String script, String... properties) {
    return file(name + ".sh", script)
        .file(
            name + ".job",
            "type=command\ncommand=sh " + name + ".sh\n" + String.join("\n", properties));
  }

  public ProjectFiles file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  public ProjectFiles file(String name, byte[] content) {
    files.put(name, content);
    return this;
  }

  public ProjectFiles inFolder(String folder) {
    ProjectFiles moved = new ProjectFiles();
    files.forEach((name, content) -> moved.file(folder + "/" + name, content));
    return moved;
  }

  public byte[] zip() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  public Path writeTo(Path directory) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path path = directory.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.write(path, file.getValue());
    }
    return directory;
  }
}
