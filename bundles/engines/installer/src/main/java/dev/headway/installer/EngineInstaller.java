package dev.headway.installer;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * Installs an engine. It builds the home in a temporary sibling folder, and renames that folder
 * when it is complete. If it is interrupted, the jars that were already downloaded stay in the
 * local Maven repository, and are not downloaded again.
 */
record EngineInstaller(
    Path definition, Path home, MavenRepository repository, ProgressBar progress) {
  @SuppressWarnings("try") // The lock is held for the whole block, but never referenced.
  void run() throws IOException {
    Files.createDirectories(home.getParent());
    try (FileChannel channel =
            FileChannel.open(
                sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = lock(channel)) {
      if (!Files.isDirectory(home)) {
        install();
      }
    }
    progress.finish(home);
  }

  private FileLock lock(FileChannel channel) throws IOException {
    FileLock lock = channel.tryLock();
    if (lock != null) {
      return lock;
    }
    progress.showWaiting();
    return channel.lock();
  }

  private void install() throws IOException {
    Path unfinished = Files.createDirectories(sibling(".part"));
    PathUtils.cleanDirectory(unfinished);
    PathUtils.copyDirectory(definition, unfinished);
    for (File program :
        requireNonNullElse(unfinished.resolve("bin").toFile().listFiles(), new File[0])) {
      Files.setPosixFilePermissions(program.toPath(), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    List<PinnedJar> jars = PinnedJar.readAll(definition.resolve("jars.lock"));
    List<Path> fetched = repository.fetch(jars, progress);
    List<String> classPath = new ArrayList<>();
    Files.createDirectories(unfinished.resolve("jars"));
    for (int i = 0; i < jars.size(); i++) {
      String name = "jars/" + fetched.get(i).getFileName();
      // Two Maven groups can have artifacts with the same name and version.
      name = classPath.contains(name) ? "jars/" + i + "-" + fetched.get(i).getFileName() : name;
      copyChecked(jars.get(i), fetched.get(i), unfinished.resolve(name));
      classPath.add(name);
    }
    writeClassPath(classPath, unfinished.resolve("engine.jar"));
    try (Stream<Path> files = Files.walk(unfinished)) {
      for (Path file : files.toList()) {
        try (FileChannel channel = FileChannel.open(file)) {
          channel.force(true);
        }
      }
    }
    Files.move(unfinished, home, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void copyChecked(PinnedJar jar, Path source, Path target) throws IOException {
    Files.copy(source, target);
    if (!new DigestUtils("SHA-256").digestAsHex(target).equals(jar.sha256())) {
      throw new IOException(
          "%s does not have the checksum that is pinned for %s. Delete it, and try again."
              .formatted(source, jar.coordinates()));
    }
  }

  /**
   * Writes a jar whose manifest lists the engine's jars in order. With a wildcard the file system
   * would decide the order, which matters because some engines contain a class twice.
   */
  private static void writeClassPath(List<String> entries, Path file) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, String.join(" ", entries));
    new JarOutputStream(Files.newOutputStream(file), manifest).close();
  }

  private Path sibling(String suffix) {
    return home.resolveSibling(home.getFileName() + suffix);
  }
}
