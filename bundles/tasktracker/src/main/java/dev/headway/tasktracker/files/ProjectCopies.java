package dev.headway.tasktracker.files;

import dev.headway.internal.project.JarDependency;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes a project's files into a directory. */
record ProjectCopies(ProjectCache cache, ProjectReader reader) {

  /** The directory must not exist. */
  void unpack(String archiveHash, Path directory) throws IOException {
    Files.createDirectory(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    cache.with(archiveHash, archive -> reader.unpack(archive, directory));
    for (JarDependency jar : reader.dependencies(directory)) {
      Path target = directory.resolve(jar.path());
      Files.createDirectories(target.getParent());
      cache.with(jar.sha1(), file -> Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING));
    }
  }
}
