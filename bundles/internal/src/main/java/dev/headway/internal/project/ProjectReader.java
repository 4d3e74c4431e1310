package dev.headway.internal.project;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** Understands project archives. */
@ProviderType
public interface ProjectReader {
  /** The largest zip that is a project. */
  long MAX_ARCHIVE_BYTES = 4L << 30;

  /**
   * Reads and checks a zip. Whatever is wrong with it, not being a zip included, is a finding.
   *
   * @param jobTypes the types on offer; if there are none, types are not checked
   * @param definedKeys keys that will be set from outside the project, so that using them is fine
   */
  ProjectReport read(
      Path archive,
      Collection<JobTypeDescription> jobTypes,
      Set<String> definedKeys,
      ProjectLimits limits)
      throws IOException;

  /** What a project that has been unpacked still lacks, if it came as a thin archive. */
  List<JarDependency> dependencies(Path directory) throws IOException;

  /** The files of an archive that {@link #read} accepted. */
  List<ProjectFile> files(Path archive) throws IOException;

  /**
   * One file of such an archive; empty if it is larger than the limit, or is a link to no file.
   *
   * @throws RefusedException if there is none at that path
   */
  Optional<byte[]> readFile(Path archive, String path, int limit) throws IOException;

  /** Writes the files of an archive that {@link #read} accepted into an empty directory. */
  void unpack(Path archive, Path directory) throws IOException;

  /**
   * Zips a project's directory, keeping executable bits. Environment files, virtual environments
   * and caches are left out, as amended by its {@code .headwayignore} files.
   *
   * @param notes is given sentences that say what was left out
   * @throws RefusedException if the directory is past the limits of a project
   */
  void pack(Path directory, Path archive, Consumer<String> notes) throws IOException;

  /** The same, in silence. */
  default void pack(Path directory, Path archive) throws IOException {
    pack(directory, archive, note -> {});
  }

  /** Reads a properties file of the site by the same rules as those of a project. */
  Map<String, Property> readProperties(Path file) throws IOException;
}
