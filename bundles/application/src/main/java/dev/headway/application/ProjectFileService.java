package dev.headway.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;

/** Reads the files of a project's versions, and restores an earlier version. */
public final class ProjectFileService {
  private static final int MAX_TEXT_BYTES = 1 << 20;

  private final AccessControl access;
  private final ProjectService projects;
  private final UploadService uploads;
  private final ProjectReader reader;
  private final Path spool;

  ProjectFileService(
      AccessControl access,
      ProjectService projects,
      UploadService uploads,
      BackendServices services) {
    this.uploads = uploads;
    this.access = access;
    this.projects = projects;
    this.reader = services.reader();
    this.spool = services.settings().state().resolve("uploads");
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
    return withArchive(
        caller, project, version, archive -> uploads.restore(caller, project, archive, version));
  }

  /**
   * Copies the version's zip to a temporary file, because a zip is read from its end and so cannot
   * be read from a stream.
   */
  private <T> T withArchive(
      Caller caller, String project, long version, IOFunction<Path, T> reading) {
    Path copy = spool.resolve(UUID.randomUUID().toString());
    try (InputStream content = projects.download(caller, project, Optional.of(version)).content()) {
      Files.copy(content, copy);
      return reading.apply(copy);
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    } finally {
      FileUtils.deleteQuietly(copy.toFile());
    }
  }
}
