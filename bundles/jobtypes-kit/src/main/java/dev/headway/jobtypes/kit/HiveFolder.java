package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.TaskContext;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The folder of the home in which embedded Hive and a local Spark keep their tables. */
public final class HiveFolder {
  /**
   * The characters that have a special meaning in a Hadoop path. A question mark is a wildcard too,
   * but is harmless because it matches itself.
   */
  private static final Pattern UNUSABLE = Pattern.compile("[\\[\\]{}*\\\\:]");

  private HiveFolder() {}

  public static Path of(TaskContext task) {
    return task.home().resolve("hive");
  }

  /** Returns a character of the folder's path that prevents Hadoop from keeping tables in it. */
  public static Optional<String> unusableCharacter(Path folder) {
    return UNUSABLE.matcher(folder.toString()).results().map(MatchResult::group).findFirst();
  }
}
