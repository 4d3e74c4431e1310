package dev.headway.runtime;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.internal.connection.ConnectionCatalog;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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
    Map<String, String> values = new HashMap<>();
    values.put(RunSettings.SLOTS.key(), "1");
    // Keep the run's directory for as long as the temporary folder exists.
    values.put(WorkerSettings.KEEP_SUCCEEDED_RUNS.key(), "365d");
    values.put(WorkerSettings.KEEP_FAILED_RUNS.key(), "365d");
    values.putAll(options);
    this.framework = framework;
    this.folder = Files.createTempDirectory("headway-run-");
    try {
      this.roles = new ProcessRoles(framework, home.settings(framework, folder, values));
    } catch (IOException e) {
      Files.delete(folder);
      throw e;
    }
  }

  /**
   * Returns the zip of a directory or a zip. A zip that is made here lasts until the cluster is
   * closed.
   */
  public Path archiveOf(Path source) throws IOException {
    return new ProjectSource(source)
        .archive(framework.service(ProjectReader.class), folder, System.err::println);
  }

  /** Starts the trackers, and gives them a directory or a zip as their one project. */
  public ProjectCatalog.Upload upload(Path source, Set<String> definedKeys)
      throws IOException, InterruptedException {

    Path archive = archiveOf(source);
    roles.startTrackers();
    ProjectCatalog catalog = framework.service(ProjectCatalog.class);
    return catalog.upload(
        catalog.create(new ProjectSource(source).projectName(), "A local run.", USER),
        archive,
        USER,
        definedKeys);
  }

  /** Starts what a run needs besides the trackers, and gives the project its connections. */
  public void prepareRun(Project project, List<ConnectionSettings> connections) {
    connections.forEach(
        connection ->
            framework.service(ConnectionCatalog.class).put(connection, Set.of(project.id()), USER));
    roles.start("local-run");
  }

  /** Starts the trackers with no project, and returns the worker's view. */
  public WorkerView worker() throws InterruptedException {
    roles.startTrackers();
    return tracker().workers().get(0);
  }

  public Clock clock() {
    return roles.settings().clock();
  }

  public JobSubmissionProtocol tracker() {
    return framework.service(JobSubmissionProtocol.class);
  }

  public Set<String> jobTypes() {
    return tracker().workers().stream()
        .flatMap(worker -> worker.jobTypes().stream())
        .map(JobTypeDescription::name)
        .collect(Collectors.toCollection(TreeSet::new));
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
