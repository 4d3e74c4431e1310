package dev.headway.jobtypes.hive;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The file with a job's statements, whichever property they come from.
 *
 * @param name the name of the script to use in messages
 */
record HiveScript(String name, Path file) {
  static final String FILE = "hive.script";
  static final String QUERY = "hive.query";
  static final String OLD_FILE = "hive.query.file";
  private static final String OLD_URL = "hive.query.url";
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  static HiveScript of(TaskContext task) throws InvalidJobException, IOException {
    List<String> numbered = numberedKeys(task);
    List<String> given =
        Stream.concat(
                Stream.of(FILE, QUERY, OLD_FILE, OLD_URL)
                    .filter(key -> task.property(key).isPresent()),
                numbered.stream().limit(1))
            .toList();
    if (given.isEmpty()) {
      throw new InvalidJobException(
          "A job of type hive needs the property '%s' or '%s'.".formatted(FILE, QUERY));
    }
    if (given.size() > 1) {
      throw new InvalidJobException(
          "The job has both '%s' and '%s'. Keep one.".formatted(given.get(0), given.get(1)));
    }
    String key = given.get(0);
    return switch (key) {
      case FILE, OLD_FILE -> fromFile(task, key);
      case QUERY -> fromText(task, task.required(QUERY));
      case OLD_URL ->
          throw new InvalidJobException(
              "Headway does not fetch '%s'. Fetch the script in an earlier job, and name it in '%s'."
                  .formatted(OLD_URL, FILE));
      default ->
          fromText(task, numbered.stream().map(task::required).collect(Collectors.joining("\n")));
    };
  }

  private static List<String> numberedKeys(TaskContext task) {
    return task.propertiesUnder(QUERY + ".").keySet().stream()
        .filter(NUMBER.asMatchPredicate())
        .sorted(Comparator.comparingInt(Integer::parseInt))
        .map(number -> QUERY + "." + number)
        .toList();
  }

  private static HiveScript fromText(TaskContext task, String query) throws IOException {
    return new HiveScript(
        QUERY, Files.writeString(task.scratchDirectory().resolve("query.hql"), query));
  }

  private static HiveScript fromFile(TaskContext task, String key)
      throws InvalidJobException, IOException {
    String name = task.required(key).strip();
    return new HiveScript(name, PropertyValues.script(task, key, name));
  }
}
