package dev.headway.cli.init;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** The files of a new project, which runs as it is. */
record ProjectTemplate(String name, String schema) {

  /**
   * The resource of each file, by its path. Build tools leave out resources that start with a dot.
   */
  private static final Map<String, String> RESOURCES =
      Map.of(
          "daily.flow",
          "daily.flow",
          "headway.yaml",
          "headway.yaml",
          "orders.csv",
          "orders.csv",
          "total.awk",
          "total.awk",
          ".headwayignore",
          "headwayignore",
          ".gitignore",
          "gitignore",
          ".vscode/settings.json",
          "settings.json");

  void writeTo(Path directory) throws IOException {
    for (Map.Entry<String, String> file : RESOURCES.entrySet()) {
      FileUtils.copyURLToFile(
          requireNonNull(ProjectTemplate.class.getResource("template/" + file.getValue())),
          directory.resolve(file.getKey()).toFile());
    }
    Files.writeString(directory.resolve(name + ".project"), "azkaban-flow-version: 2.0\n");
    Files.writeString(directory.resolve("flow.schema.json"), schema);
  }
}
