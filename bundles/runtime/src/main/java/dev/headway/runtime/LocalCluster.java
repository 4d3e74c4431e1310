package dev.headway.runtime;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.ConnectionCatalog;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * A JobTracker and a worker for one command. They take their settings from the home, but keep their
 * state in a temporary folder, so any number can run beside each other and beside a server.
 */
public final class LocalCluster implements AutoCloseable {
  public static final String USER = System.getProperty("user.name");

  private final OsgiFramework framework;
  private final Path folder;
  private final ProcessRoles roles;
  private boolean kept;

  public LocalCluster(OsgiFramework framework, Home home, Map<String, String> options)
      throws IOException {
    this(framework, home, options, Optional.empty());
  }

  /** Uses the path of an earlier cluster's temporary folder again, if that path is free. */
  public LocalCluster(
      OsgiFramework framework, Home home, Map<String, String> options, Optional<Path> earlierFolder)
      throws IOException {
    Map<String, String> values = new HashMap<>();
    values.put(RunSettings.SLOTS.key(), "1");
    // Keep the run's directory for as long as the temporary folder exists.
    values.put(WorkerSettings.KEEP_SUCCEEDED_RUNS.key(), "365d");
    values.put(WorkerSettings.KEEP_FAILED_RUNS.key(), "365d");
    values.putAll(options);
    this.framework = framework;
    this.folder = createFolder(earlierFolder);
    try {
      this.roles = new ProcessRoles(framework, home.settings(framework, folder, values));
    } catch (IOException e) {
      Files.delete(folder);
      throw e;
    }
  }

  private static Path createFolder(Optional<Path> earlier) throws IOException {
    Path fresh = Files.createTempDirectory("headway-run-");
    Optional<Path> wanted =
        earlier.filter(path -> Objects.equals(path.getParent(), fresh.getParent()));
    if (wanted.isEmpty()) {
      return fresh;
    }
    try {
      Files.createDirectory(wanted.get(), Home.OWNER_ONLY);
    } catch (FileAlreadyExistsException keptOrInUse) {
      return fresh;
    }
    Files.delete(fresh);
    return wanted.get();
  }

  /** Returns the temporary folder, which is deleted when the cluster is closed. */
  public Path folder() {
    return folder;
  }

  /**
   * Returns the zip of a directory or a zip. A zip that is made here lasts until the cluster is
   * closed.
   */
  public Path archiveOf(Path source) throws IOException {
    return new ProjectSource(source)
        .archive(framework.service(ProjectReader.class), folder, System.err::println);
  }

  /** Starts the trackers, and gives them the zip of a source as their one project. */
  public ProjectCatalog.Upload upload(
      Path source, Path archive, Set<String> definedKeys, Optional<String> environment)
      throws InterruptedException {
    roles.startTrackers();
    ProjectCatalog catalog = framework.service(ProjectCatalog.class);
    return catalog.upload(
        catalog.create(new ProjectSource(source).projectName(), "A local run.", USER),
        archive,
        USER,
        definedKeys,
        EnvironmentChoice.of(environment));
  }

  /** Gives the project its connections and its secrets. */
  public void provide(
      Project project, List<ConnectionSettings> connections, Map<String, String> secrets) {
    secrets.forEach(
        (name, value) ->
            framework.service(ProjectCatalog.class).setSecret(project, name, value, USER));
    connections.forEach(
        connection ->
            framework.service(ConnectionCatalog.class).put(connection, Set.of(project.id()), USER));
  }

  /** Starts what a run needs besides the trackers. */
  public void prepareRun() {
    roles.start("local-run");
  }

  /** Starts the trackers with no project, and returns the worker's view. */
  public WorkerView worker() throws InterruptedException {
    roles.startTrackers();
    return tracker().workers().get(0);
  }

  public Settings settings() {
    return roles.settings();
  }

  public Clock clock() {
    return settings().clock();
  }

  public <T> T service(Class<T> type) {
    return framework.service(type);
  }

  public JobSubmissionProtocol tracker() {
    return framework.service(JobSubmissionProtocol.class);
  }

  /** Leaves the folder in place at the end, and returns where the worker has the project's runs. */
  public Path keep() {
    kept = true;
    Path projects = folder.resolve("worker/projects");
    return Folders.entries(projects)
        .findFirst()
        .map(project -> project.resolve("runs"))
        .orElse(folder);
  }

  @Override
  public void close() {
    // Clear the interrupt flag, so that an earlier Ctrl-C does not also abort the clean-up.
    boolean interrupted = Thread.interrupted();
    roles.close();
    try {
      if (!kept) {
        Folders.deleteRecursively(folder);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(LocalCluster.class)
          .warn("{} could not be deleted: {}", folder, ErrorText.describe(e));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
