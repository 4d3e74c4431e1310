package dev.headway.installer;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.zip.GZIPInputStream;

/**
 * Makes an engine's class-data archive, from which a JVM maps the classes that it would otherwise
 * read, parse and verify at each start. The arguments are a Java's home, the engine's home and the
 * archive.
 */
public final class ClassArchiver {
  private ClassArchiver() {}

  @SuppressWarnings("try") // The lock is held for the whole block, but never referenced.
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path archive = Path.of(arguments[2]);
    Path folder = Files.createDirectories(archive.getParent());
    String name = String.valueOf(archive.getFileName());
    String ofThisJava = name.substring(0, name.indexOf('-') + 1);
    try (FileChannel channel =
            FileChannel.open(
                folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = channel.lock()) {
      if (!Files.exists(archive)) {
        try (DirectoryStream<Path> outdated = Files.newDirectoryStream(folder, ofThisJava + "*")) {
          for (Path file : outdated) {
            Files.delete(file);
          }
        }
        dump(Path.of(arguments[0]), Path.of(arguments[1]), archive);
      }
    }
  }

  /** A Java that cannot make an archive gets an empty file, so that it is not asked again. */
  private static void dump(Path java, Path engine, Path archive)
      throws IOException, InterruptedException {
    Path list = Path.of(archive + ".classes");
    Path part = Path.of(archive + ".part");
    try (InputStream names =
        new GZIPInputStream(Files.newInputStream(engine.resolve("classes.gz")))) {
      Files.copy(names, list);
    }
    Process dump =
        new ProcessBuilder(
                java.resolve("bin/java").toString(),
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + list,
                "-XX:SharedArchiveFile=" + part,
                "-cp",
                engine.resolve("engine.jar").toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(dump::destroyForcibly));
    int exitCode = dump.waitFor();
    Files.delete(list);
    if (exitCode == 0) {
      // A JVM does not check an archive, and would crash on one that a power cut has left
      // incomplete.
      try (FileChannel written = FileChannel.open(part)) {
        written.force(true);
      }
      Files.move(part, archive, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.deleteIfExists(part);
      // A higher code means a signal, which says nothing about the next try.
      if (exitCode < 128) {
        Files.createFile(archive);
      }
    }
  }
}
