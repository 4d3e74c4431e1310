package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.NodeDefinition;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.GeneratedKeys;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.substitution.SubstitutionPreview;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Warns about a script that the project does not contain. It is only a warning, because an earlier
 * job may write the script.
 */
record ScriptFileCheck(
    ProjectArchive archive, String topFolder, SubstitutionPreview preview, Findings findings) {
  private static final Map<String, List<String>> KEYS_BY_TYPE =
      Map.of(
          "hive",
          List.of("hive.script", "hive.query.file"),
          "pig",
          List.of("pig.script"),
          "spark-sql",
          List.of("spark.script"),
          "sql",
          List.of("sql.file"),
          "python",
          List.of("file", "requirements.file"),
          "http",
          List.of("body.file"));

  void check(NodeDefinition job, LayeredProperties keys) {
    for (String key : KEYS_BY_TYPE.getOrDefault(job.type(), List.of())) {
      Optional<String> name = relativePath(key, keys);
      Optional<String> folder =
          keys.get(GeneratedKeys.WORKING_DIRECTORY) == null
              ? Optional.of(".")
              : relativePath(GeneratedKeys.WORKING_DIRECTORY, keys);
      if (name.isEmpty() || folder.isEmpty()) {
        continue;
      }
      String path = folder.get() + "/" + name.get();
      if (!archive.mayHave("./" + job.directory() + "/" + path)
          && !(job.location().file().endsWith(".flow")
              && archive.mayHave("./" + topFolder + "/" + path))) {
        findings.warning(
            requireNonNull(keys.get(key)).origin(),
            "%s is %s, but the job's folder has no such file. The job will fail unless an earlier one writes it."
                .formatted(quote(key), quote(name.get())),
            name.get(),
            () -> archive.pathsBelow(job.directory()).iterator());
      }
    }
  }

  private Optional<String> relativePath(String key, LayeredProperties keys) {
    return preview
        .valueOf(key, keys)
        .map(String::strip)
        .filter(path -> !path.isEmpty() && !path.startsWith("/") && !path.contains(":"));
  }
}
