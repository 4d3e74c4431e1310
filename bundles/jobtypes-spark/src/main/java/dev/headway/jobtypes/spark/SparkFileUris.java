package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Converts the job's file names to URIs that Spark resolves correctly. Spark interprets each name
 * both as a URI and as a glob.
 */
final class SparkFileUris {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z\\d+.-]*:/.*");
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /**
   * The characters that cannot be in a path. They separate the items of Spark's lists or of Java's
   * class path, or are glob syntax that cannot be escaped.
   */
  private static final Pattern UNUSABLE = Pattern.compile("[,:\\[\\]{}\\\\]");

  private SparkFileUris() {}

  static boolean isUri(String name) {
    return SCHEME.matcher(name).matches();
  }

  static Path resolve(TaskContext task, String name) {
    return task.workingDirectory().resolve(name.replace('\0', ' ')).normalize();
  }

  /**
   * Fails if the working or the scratch directory has such a character in its path. Spark makes
   * every relative path absolute, so the job's own reads would break too.
   */
  static void checkFolders(TaskContext task) throws InvalidJobException, IOException {
    for (Path folder : List.of(task.workingDirectory(), task.scratchDirectory())) {
      Matcher unusable = UNUSABLE.matcher(folder.toString());
      if (unusable.find()) {
        throw new InvalidJobException(
            "Spark cannot work in %s, because the path has '%s' in it. Rename that folder, or use another home."
                .formatted(folder, unusable.group()));
      }
    }
  }

  static String uri(String key, Path file) throws InvalidJobException {
    Matcher unusable = UNUSABLE.matcher(file.toString());
    if (unusable.find()) {
      throw new InvalidJobException(
          "'%s' names %s, which Spark cannot read, because the path has '%s' in it. Rename it."
              .formatted(key, file, unusable.group()));
    }
    return file.toUri().toString();
  }

  /**
   * Returns the URIs for a property that is a comma-separated list of files. It fails for a missing
   * file, because Spark would continue without a missing jar and fail later with an unclear error.
   */
  static List<String> list(TaskContext task, String key) throws InvalidJobException, IOException {
    List<String> uris = new ArrayList<>();
    for (String item : PropertyValues.items(task.property(key))) {
      if (isUri(item)) {
        uris.add(item);
      } else if (key.equals("jars") && (item.equals("*") || item.endsWith("/*"))) {
        for (Path jar :
            PropertyValues.jarsIn(resolve(task, item.substring(0, item.length() - 1)))) {
          uris.add(listItemUri(key, jar));
        }
      } else {
        // The text after a # is the name under which the executors see the file.
        int end = item.contains("#") ? item.lastIndexOf('#') : item.length();
        String name = item.substring(0, end);
        Path file = WILDCARD.matcher(name).find() ? resolve(task, name) : existing(task, key, name);
        uris.add(listItemUri(key, file) + item.substring(end));
      }
    }
    return uris;
  }

  /** Resolves an item that must exist. Only {@code py-files} may name a folder. */
  private static Path existing(TaskContext task, String key, String name)
      throws InvalidJobException {
    Path path = resolve(task, name);
    return key.equals("py-files") && Files.isDirectory(path)
        ? path
        : PropertyValues.file(task, key, name);
  }

  /**
   * Returns the URI for an item of a list. There Spark unescapes a question mark and drops the rest
   * as a query string, so the question mark is replaced by a star, which matches it.
   */
  private static String listItemUri(String key, Path file) throws InvalidJobException {
    return uri(key, file).replace("%3F", "*");
  }
}
