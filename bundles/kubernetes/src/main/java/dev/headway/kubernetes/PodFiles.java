package dev.headway.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptSpec;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * How a Pod gets the worker's files, each at the path that it has on the worker. What is on the
 * shared claim is mounted, and the rest is fetched.
 *
 * @param fetched the paths to fetch. The tar names each by its position in this list
 */
record PodFiles(List<Mount> mounts, List<String> fetched) {

  record Mount(Path path, boolean isShared, String subPath, boolean isReadOnly) {}

  static PodFiles of(PodSite site, AttemptSpec spec, AttemptFiles attempt) {
    List<Path> writable =
        Stream.concat(
                Stream.of(spec.runDirectory()), Stream.of(attempt.scratch()).filter(Files::exists))
            .toList();
    List<Mount> mounts = new ArrayList<>();
    List<String> fetched = new ArrayList<>();
    for (Path path :
        Stream.concat(writable.stream(), spec.libraries().stream().filter(Files::exists))
            .toList()) {
      Optional<String> shared = site.subPathOf(path);
      mounts.add(
          new Mount(
              path,
              shared.isPresent(),
              shared.orElse(String.valueOf(fetched.size())),
              !writable.contains(path)));
      if (shared.isEmpty()) {
        fetched.add(path.toString());
      }
    }
    spec.cache()
        .ifPresent(
            cache ->
                mounts.add(
                    new Mount(
                        cache,
                        site.subPathOf(cache).isPresent(),
                        site.subPathOf(cache).orElse("cache"),
                        false)));
    return new PodFiles(mounts, fetched);
  }

  /** Writes the tar. No job can change these paths, because no Pod has them mounted. */
  static void writeTar(List<String> fetched, OutputStream out) throws IOException {
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new BufferedOutputStream(out), UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
      for (int index = 0; index < fetched.size(); index++) {
        Path root = Path.of(fetched.get(index)).toRealPath();
        try (Stream<Path> tree = Files.walk(root)) {
          for (Path path : tree.toList()) {
            add(
                tar,
                Path.of(String.valueOf(index)).resolve(root.relativize(path)).toString(),
                path);
          }
        }
      }
    }
  }

  private static void add(TarArchiveOutputStream tar, String name, Path path) throws IOException {
    BasicFileAttributes attributes =
        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    TarArchiveEntry entry =
        attributes.isSymbolicLink()
            ? new TarArchiveEntry(name, TarConstants.LF_SYMLINK)
            : new TarArchiveEntry(attributes.isDirectory() ? name + "/" : name);
    entry.setModTime(attributes.lastModifiedTime().toMillis() / 1000 * 1000);
    entry.setMode(Files.isExecutable(path) ? 0b111_101_101 : 0b110_100_100);
    if (attributes.isSymbolicLink()) {
      entry.setLinkName(Files.readSymbolicLink(path).toString());
    } else if (attributes.isRegularFile()) {
      entry.setSize(attributes.size());
    }
    tar.putArchiveEntry(entry);
    if (attributes.isRegularFile()) {
      Files.copy(path, tar);
    }
    tar.closeArchiveEntry();
  }
}
