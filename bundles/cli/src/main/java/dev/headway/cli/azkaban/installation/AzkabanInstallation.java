package dev.headway.cli.azkaban.installation;

import dev.headway.core.RefusedException;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.ProjectReader;
import dev.headway.runtime.ErrorText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The folder of an Azkaban web server, executor or solo server, and the settings in it. */
record AzkabanInstallation(Path folder, Map<String, String> values) {
  private static final String SETTINGS = "conf/azkaban.properties";
  private static final String PRIVATE_SETTINGS = "conf/azkaban.private.properties";

  private static final String USUAL_JOB_TYPES = "plugins/jobtypes";
  private static final String JOB_TYPES = "azkaban.jobtype.plugin.dir";

  static AzkabanInstallation read(Path given, ProjectReader reader) throws IOException {
    Path folder = given.toAbsolutePath().normalize();
    if (!Files.isRegularFile(folder.resolve(SETTINGS))) {
      throw RefusedException.notFound(
          "%s has no %s. Give the folder that holds Azkaban's conf folder."
              .formatted(given, SETTINGS));
    }
    Map<String, String> values = new TreeMap<>();
    for (String name : List.of(PRIVATE_SETTINGS, SETTINGS)) {
      if (Files.exists(folder.resolve(name))) {
        try {
          reader
              .readProperties(folder.resolve(name))
              .forEach((key, property) -> values.put(key, property.value().strip()));
        } catch (IOException unreadable) {
          throw RefusedException.invalid(
              "Azkaban's settings cannot be read. " + ErrorText.describe(unreadable));
        }
      }
    }
    values.values().removeIf(String::isEmpty);
    return new AzkabanInstallation(folder, values);
  }

  /**
   * Whether the settings name a folder that is missing although the usual one exists. A web
   * server's settings often name a folder that only executors have.
   */
  boolean lacksNamedJobTypes() {
    return !Files.isDirectory(jobTypes()) && Files.isDirectory(folder.resolve(USUAL_JOB_TYPES));
  }

  Path jobTypes() {
    return folder.resolve(values.getOrDefault(JOB_TYPES, USUAL_JOB_TYPES)).normalize();
  }

  /** Returns the folders of the plug-ins that are not job types, such as viewers and alerters. */
  List<Path> otherPlugIns() {
    return Folders.entries(folder.resolve("plugins"))
        .filter(kind -> !kind.equals(jobTypes()))
        .flatMap(Folders::entries)
        .filter(Files::isDirectory)
        .sorted()
        .toList();
  }
}
