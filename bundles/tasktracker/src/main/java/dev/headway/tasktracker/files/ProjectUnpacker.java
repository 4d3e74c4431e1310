package dev.headway.tasktracker.files;

import dev.headway.internal.project.JarDependency;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Unpacks a project into a directory, including the jars that a thin archive refers to. */
public record ProjectUnpacker(ProjectCache cache, ProjectReader reader) {

  /** Creates the directory, which must not exist, and unpacks the project into it. */
  void unpack(String archiveHash, Path directory) throws IOException {
    Files.createDirectory(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    cache.withArchive(archiveHash, archive -> reader.unpack(archive, directory));
    for (JarDependency jar : reader.dependencies(directory)) {
      Path target = directory.resolve(jar.path());
      Files.createDirectories(target.getParent());
      cache.withArchive(
          jar.sha1(), file -> Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING));
    }
  }
}
