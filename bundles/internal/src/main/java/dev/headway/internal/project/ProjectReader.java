package dev.headway.internal.project;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.ProjectDefinition;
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

/** Reads, validates, packs and unpacks project archives. */
@ProviderType
public interface ProjectReader {
  /** The maximum size of a project's zip. */
  long MAX_ARCHIVE_BYTES = 4L << 30;

  /**
   * Reads and validates a zip. Every problem is reported as a finding, even that the file is not a
   * zip.
   *
   * @param jobTypes the available types; if there are none, types are not checked
   * @param definedKeys keys that will be set from outside the project, so that references to them
   *     are valid
   */
  ProjectReport read(
      Path archive,
      Collection<JobTypeDescription> jobTypes,
      Set<String> definedKeys,
      ProjectLimits limits,
      EnvironmentChoice environment)
      throws IOException;

  /** Reads and validates a zip with the defaults of its {@code headway.yaml} alone. */
  default ProjectReport read(
      Path archive,
      Collection<JobTypeDescription> jobTypes,
      Set<String> definedKeys,
      ProjectLimits limits)
      throws IOException {
    return read(archive, jobTypes, definedKeys, limits, EnvironmentChoice.NONE);
  }

  /** Returns the JSON Schema of {@code .flow} files, for a site with these job types. */
  String flowSchema(Collection<JobTypeDescription> jobTypes);

  /**
   * Lists where a project will behave differently than in Azkaban, besides the findings of {@link
   * #read}.
   *
   * @param definition what {@link #read} returned for the archive
   */
  List<AzkabanDifference> compareWithAzkaban(Path archive, ProjectDefinition definition)
      throws IOException;

  /** Returns the jars that must still be fetched for an unpacked thin archive. */
  List<JarDependency> dependencies(Path directory) throws IOException;

  /** The files of an archive that {@link #read} accepted. */
  List<ProjectFile> files(Path archive) throws IOException;

  /** The folders of an accepted archive that have nothing in them. */
  Set<String> emptyFolders(Path archive) throws IOException;

  /**
   * Reads one file of an accepted archive. Empty if the file is larger than the limit, or is a
   * dangling link.
   *
   * @throws RefusedException if there is no file at that path
   */
  Optional<byte[]> readFile(Path archive, String path, int limit) throws IOException;

  /** Writes the files of an archive that {@link #read} accepted into an empty directory. */
  void unpack(Path archive, Path directory) throws IOException;

  /**
   * Zips a project's directory, keeping executable bits. Environment files, virtual environments
   * and caches are excluded by default, and {@code .headwayignore} files can change what is
   * excluded.
   *
   * @param notes receives sentences that say what was excluded
   * @throws RefusedException if the directory exceeds the limits of a project
   */
  void pack(Path directory, Path archive, Consumer<String> notes) throws IOException;

  /** Returns whether {@link #pack} would put a file into the directory's zip, under any name. */
  boolean wouldPack(Path directory, Path file) throws IOException;

  /** Reads a properties file of the site by the same rules as those of a project. */
  Map<String, Property> readProperties(Path file) throws IOException;
}
