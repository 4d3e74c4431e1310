package dev.headway.cli.azkaban.installation;

import dev.headway.cli.report.ImportReport;
import dev.headway.core.project.Property;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.worker.JobTypeSource;
import dev.headway.runtime.Home;
import dev.headway.runtime.LocalCluster;
import dev.headway.runtime.OsgiFramework;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Copies the configuration of Azkaban's job types into a home, and reports which of the types will
 * work.
 */
record JobTypeImport(OsgiFramework framework, Home home, ImportReport report) {
  private static final String COMMON_PRIVATE = "commonprivate.properties";
  private static final Set<String> COMMON_FILES =
      Set.of("common.properties", COMMON_PRIVATE, "default-proxy-users.properties");

  void copy(Path folder) throws IOException, InterruptedException {
    List<Path> entries = new ArrayList<>();
    for (Path entry : Folders.entries(folder).sorted().toList()) {
      if (COMMON_FILES.contains(name(entry))
          || Files.isRegularFile(entry.resolve("private.properties"))) {
        entries.add(entry);
      } else {
        report.note(
            "%s is not copied, because it is neither a job type's folder nor a file that all types share."
                .formatted(entry));
      }
    }
    List<JobTypeSource> sources = load(entries);
    for (Path entry : entries) {
      copy(
          entry,
          sources.stream()
              .filter(
                  source ->
                      source.name().equals(name(entry))
                          || source.name().startsWith(name(entry) + "/"))
              .toList());
    }
    report.attempt(
        "the setting execute.as.user", () -> reportAccounts(folder.resolve(COMMON_PRIVATE)));
  }

  private void copy(Path entry, List<JobTypeSource> sources) throws InterruptedException {
    String what = Files.isDirectory(entry) ? "the job type " + name(entry) : name(entry);
    report.attempt(
        what,
        () -> {
          if (Files.isRegularFile(entry)) {
            // A shared file that cannot be parsed would keep the server from starting.
            framework.service(ProjectReader.class).readProperties(entry);
          } else if (Files.exists(entry.resolve("plugin.properties"))) {
            framework
                .service(ProjectReader.class)
                .readProperties(entry.resolve("plugin.properties"));
          }
          new HomeFiles(home, report).copy(what, entry, "jobtypes/" + name(entry));
          for (JobTypeSource source : sources) {
            if (source.state() == JobTypeSource.State.REFUSED) {
              report.problem(
                  "Jobs of the type %s will not run. %s".formatted(name(entry), source.note()));
            } else {
              report.note(
                  "The type %s works as one of Headway's own. %s"
                      .formatted(name(entry), source.note()));
            }
          }
        });
  }

  /**
   * Has a worker load the types' private files in a temporary home, so that a dry run gets the same
   * answer.
   */
  private List<JobTypeSource> load(List<Path> entries) throws IOException, InterruptedException {
    Path trial = Files.createTempDirectory("headway-import-");
    try {
      for (Path entry : entries) {
        if (Files.isDirectory(entry)) {
          Files.createSymbolicLink(
              Files.createDirectories(trial.resolve("jobtypes").resolve(name(entry)))
                  .resolve("private.properties"),
              entry.resolve("private.properties"));
        }
      }
      try (LocalCluster cluster = new LocalCluster(framework, new Home(trial), Map.of())) {
        return cluster.worker().jobTypeSources();
      }
    } finally {
      Folders.deleteRecursively(trial);
    }
  }

  /**
   * Azkaban runs jobs as other accounts unless it is told not to, and Headway only if it is told
   * to.
   */
  private void reportAccounts(Path commonPrivate) throws IOException {
    ProjectReader reader = framework.service(ProjectReader.class);
    String key = IsolationSettings.EXECUTE_AS_USER.key();
    Optional<Property> written =
        Files.exists(commonPrivate)
            ? Optional.ofNullable(reader.readProperties(commonPrivate).get(key))
            : Optional.empty();
    if (Boolean.parseBoolean(home.writtenSettings(reader).getOrDefault(key, "").strip())) {
      return;
    }
    String advice = " Follow the guide \"Run jobs as other accounts\" to keep that.";
    if (written.isEmpty()) {
      report.note(
          "Azkaban runs each job as the account in its user.to.proxy. Here jobs run as the server's account, and are confined."
              + advice);
    } else if (Boolean.parseBoolean(written.get().value().strip())) {
      report.problem(
          "%s sets %s=true, so every job fails until the server can run jobs as other accounts."
                  .formatted(COMMON_PRIVATE, key)
              + advice);
    }
  }

  private static String name(Path entry) {
    return String.valueOf(entry.getFileName());
  }
}
