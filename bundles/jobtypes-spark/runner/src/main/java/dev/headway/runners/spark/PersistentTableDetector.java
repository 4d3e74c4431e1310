package dev.headway.runners.spark;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the tables that a script expects to persist after the job, as opposed to intermediate
 * tables that only the script itself uses.
 */
final class PersistentTableDetector {
  private static final String NAME = "((?:[\\p{L}\\p{N}_.]|`[^`]*`)++)";
  private static final Pattern CREATE =
      Pattern.compile(
          "(?i)create\\s+(?:or\\s+replace\\s+)?table\\s+(if\\s+not\\s+exists\\s+)?" + NAME);

  private final List<String> statements;

  /** Takes the script's statements, without comments. */
  PersistentTableDetector(List<String> statements) {
    this.statements = statements;
  }

  /**
   * Returns the table that the statement at the index creates, if the table seems meant to persist.
   * That is so if no later statement reads or drops it, or if the script appends to what an earlier
   * run would have left in it.
   */
  Optional<String> persistentTableCreatedBy(int index) {
    Matcher create = CREATE.matcher(statements.get(index));
    if (!create.lookingAt()) {
      return Optional.empty();
    }
    String table = create.group(2);
    String word =
        "`?"
            + Pattern.quote(table.replace("`", "").replaceFirst(".*\\.", ""))
            + "(?![\\p{L}\\p{N}_])";
    String target = "\\s+(?:[\\p{L}\\p{N}_`]+\\.)*" + word;
    String before = String.join(";", statements.subList(0, index));
    String after = String.join(";", statements.subList(index + 1, statements.size()));

    String besidesWrites =
        pattern(
                "\\b(?:insert\\s+(?:into|overwrite)(?:\\s+table)?|(?:alter|analyze|truncate)\\s+table)"
                    + target)
            .matcher(after)
            .replaceAll("");
    boolean isUsed = pattern("(?<![\\p{L}\\p{N}_])" + word).matcher(besidesWrites).find();
    boolean isEmptied =
        pattern(
                "\\b(?:(?:drop|truncate)\\s+table(?:\\s+if\\s+exists)?|insert\\s+overwrite(?:\\s+table)?)"
                    + target)
            .matcher(before + ";" + after)
            .find();
    boolean accumulates =
        create.group(1) != null
            && !isEmptied
            && pattern("\\binsert\\s+into(?:\\s+table)?" + target).matcher(after).find();
    return isUsed && !accumulates ? Optional.empty() : Optional.of(table);
  }

  private static Pattern pattern(String expression) {
    return Pattern.compile(expression, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }
}
