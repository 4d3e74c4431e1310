package dev.headway.project.flow1;

import static dev.headway.project.text.MessageText.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.project.Property;
import dev.headway.internal.secret.Masks;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.layout.ProjectLayout;
import dev.headway.project.text.Quoting;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds lines that Java's properties format reads differently from how they look. Such a line is an
 * error if the project uses its key, and otherwise a warning.
 */
final class LineCheck {
  private static final Pattern COMMENT = Pattern.compile("\\h#(?=[\\h#]|$)");
  private static final Pattern ANY_HASH = Pattern.compile("\\h#");
  private static final Pattern HASH_AND_WORD = Pattern.compile("\\h#\\p{L}");
  private static final Pattern UNESCAPED_HASH = Pattern.compile("[\\s\\xA0]#");
  private static final Pattern OPTION = Pattern.compile("--?\\p{L}");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
  private static final Pattern SPACE_AFTER_BACKSLASH =
      Pattern.compile("(?<!\\\\)([\\h,]?)\\\\\\h++\\z");
  private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\x80-\\x9F]");

  private final KeyUsage usage;
  private final Findings findings;

  LineCheck(KeyUsage usage, Findings findings) {
    this.usage = usage;
    this.findings = findings;
  }

  /**
   * Checks one line and returns its property. A trailing comment that was reported as an error is
   * removed from the value, so that no other check reports it again.
   *
   * @param earlier the value that the file has already given the key, if any
   */
  Property check(
      String key, Property property, LogicalLines.Line line, @Nullable Property earlier) {
    String written = new String(line.bytes(), ISO_8859_1);
    if (key.startsWith("```") || key.startsWith("~~~")) {
      findings.warning(
          property.origin(), "The line is a Markdown code fence, not a key. Remove it.");
      return property;
    }
    if (earlier != null && !earlier.value().strip().equals(property.value().strip())) {
      // A .properties file often ends with lines that are meant to override.
      findings.report(
          isInAJob(property) && usage.isUsed(key),
          property.origin(),
          "%s is also set on line %s, and only this one counts. Remove one of them."
              .formatted(quote(key), earlier.origin().line()));
    }
    if (isInAJob(property) && OPTION.matcher(key).lookingAt()) {
      findings.error(
          property.origin(),
          "The line is read as the key %s. To continue the line above, end that with a backslash."
              .formatted(quote(key)));
    }
    checkEncoding(key, property, line.bytes(), written);
    if (written.contains("\\")) {
      checkBackslashes(key, property, written, line.precedesIndentedLine());
    } else if (property.value().endsWith(" ") && usage.startsAWord(key)) {
      findings.error(
          property.origin(),
          ("The value of %s ends in a space, which would split the word that ${%s} starts. Remove"
                  + " it, or write \\u0020 to keep it.")
              .formatted(quote(key), key));
    }
    return written.contains("#") && UNESCAPED_HASH.matcher(written).find()
        ? withoutComment(key, property)
        : property;
  }

  /** Finds a name that was meant to continue the list of dependencies on the line above. */
  void checkAfterDependencies(String key, Property property, Property dependencies) {
    if (dependencies.value().strip().endsWith(",")
        && property.value().isBlank()
        && !usage.isUsed(key)) {
      findings.error(
          property.origin(),
          "The line is read as the key %s. To continue 'dependencies', end its line with a backslash."
              .formatted(quote(key)));
    }
  }

  private void checkEncoding(String key, Property property, byte[] bytes, String written) {
    if (written.chars().allMatch(unit -> unit < 0x80)) {
      return;
    }
    String read = key + "=" + property.value();
    String asUtf8 = new String(bytes, UTF_8);
    String shown = Masks.isSecret(key) ? quote(key) : quote(read);
    if (!Arrays.equals(asUtf8.getBytes(UTF_8), bytes)) {
      // Latin-1 has no letters in this range, so these bytes are of some other encoding.
      findings.report(
          CONTROL_CHARACTER.matcher(written).find() && usage.isUsed(key),
          property.origin(),
          "The line has bytes that are not UTF-8, so it was read as Latin-1: %s. Save the file as UTF-8."
              .formatted(shown));
    } else if (!asUtf8.chars().allMatch(unit -> unit < 0x80 || read.indexOf(unit) >= 0)) {
      findings.report(
          usage.isUsed(key),
          property.origin(),
          ("Another line has bytes that are not UTF-8, so this one too was read as Latin-1: %s."
                  + " Save the whole file as UTF-8.")
              .formatted(shown));
    }
  }

  private void checkBackslashes(
      String key, Property property, String written, boolean precedesIndentedLine) {
    Matcher end = SPACE_AFTER_BACKSLASH.matcher(written);
    if (end.find() && (precedesIndentedLine || !end.group(1).isEmpty())) {
      findings.report(
          !end.group(1).isEmpty() && usage.isUsed(key),
          property.origin(),
          "There is a space after the last backslash, so the next line does not continue this"
              + " one. Remove the space.");
    }
    ESCAPE
        .matcher(written)
        .results()
        .map(escape -> escape.group(1))
        .filter(letter -> letter.matches("[A-Za-z0-9&&[^tnrfu]]"))
        .findFirst()
        .ifPresent(
            letter ->
                findings.report(
                    usage.isUsed(key),
                    property.origin(),
                    "In %s, \\%s is read as %2$s, without the backslash. To keep it, write two."
                        .formatted(quote(key), letter)));
  }

  private Property withoutComment(String key, Property property) {
    if (key.equals("script")) {
      // A # in a script starts a shell comment, which is intended.
      return property;
    }
    String unquoted = " " + Quoting.withoutQuoted(property.value());
    boolean takesNoText =
        key.equals("type") || key.equals(JobReader.FLOW_NAME) || KnownKeys.CONTROLS.contains(key);
    Matcher comment = (takesNoText ? ANY_HASH : COMMENT).matcher(unquoted);
    boolean isComment = comment.find();
    boolean isError = isComment && usage.isUsed(key);
    // Without a space after it, the # could also start the name of a channel or a colour.
    if (isComment || (HASH_AND_WORD.matcher(unquoted.strip()).find() && usage.isUsed(key))) {
      findings.report(
          isError,
          property.origin(),
          ("%s has a comment after its value, which this format reads as part of the value. Put"
                  + " the comment on a line of its own. If the # is text, write \\#.")
              .formatted(quote(key)));
    }
    return isError
        ? new Property(property.value().substring(0, comment.start()).strip(), property.origin())
        : property;
  }

  private static boolean isInAJob(Property property) {
    return property.origin().file().endsWith(ProjectLayout.JOB);
  }
}
