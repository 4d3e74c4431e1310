package dev.headway.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.auth.access.Caller;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.user.Right;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.project.ProjectReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;

/** Reads the files of a project's versions, and restores an earlier version. */
public final class ProjectFileService {
  private static final int MAX_TEXT_BYTES = 1 << 20;

  private final AccessControl access;
  private final ProjectService projects;
  private final UploadService uploads;
  private final ProjectReader reader;
  private final StoredArchives archives;

  ProjectFileService(
      AccessControl access,
      ProjectService projects,
      UploadService uploads,
      BackendServices services) {
    this.uploads = uploads;
    this.access = access;
    this.projects = projects;
    this.reader = services.reader();
    this.archives = new StoredArchives(services);
  }

  public List<ProjectFile> list(Caller caller, String project, long version) {
    return withArchive(caller, project, version, reader::files);
  }

  /** Returns a file's text. Empty if the file is too large to show, or is not text. */
  public Optional<String> text(Caller caller, String project, long version, String path) {
    return withArchive(
            caller, project, version, archive -> reader.readFile(archive, path, MAX_TEXT_BYTES))
        .map(bytes -> new String(bytes, UTF_8))
        .filter(text -> text.indexOf('\0') < 0);
  }

  /**
   * Restores a version by uploading it again, so that it passes the current checks and the version
   * history stays complete.
   */
  public UploadService.Result restore(Caller caller, String project, long version) {
    access.project(caller, project, Right.WRITE);
    ProjectVersion earlier = projects.version(caller, project, Optional.of(version));
    return archives.read(earlier, archive -> uploads.restore(caller, archive, earlier));
  }

  private <T> T withArchive(
      Caller caller, String project, long version, IOFunction<Path, T> reading) {
    return archives.read(projects.version(caller, project, Optional.of(version)), reading);
  }
}
