package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.text.MessageText;
import dev.headway.project.text.Quoting;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds Unicode characters in a value that look like a space but are not one, as in text pasted
 * from a web page or a chat.
 */
record SpaceCheck(KeyUsage usage, Findings findings) {
  private static final Pattern UNICODE_SPACE =
      Pattern.compile("[\\u00A0\\u2000-\\u200B\\u202F\\u2060\\uFEFF]");
  private static final Pattern AT_AN_END =
      Pattern.compile("\\A *+(%1$s)|(%1$s) *+\\z".formatted(UNICODE_SPACE));

  /** The keys whose values are split at spaces. */
  private static final Pattern SPACE_SEPARATED_KEYS =
      Pattern.compile("(command|hive\\.query)(\\.\\d+)?|.*\\.args|params|classpath");

  void check(String key, Property property) {
    String value = property.value();
    // These keys have checks of their own, whose messages spell out invisible characters.
    if (!MessageText.hasInvisible(value)
        || key.equals("type")
        || (KnownKeys.CONTROLS.contains(key) && !key.matches("working\\.dir|user\\.to\\.proxy"))) {
      return;
    }
    Matcher space = UNICODE_SPACE.matcher(value);
    if (space.find() && usage.isUsed(key)) {
      findings.report(
          AT_AN_END.matcher(value).find()
              || (SPACE_SEPARATED_KEYS.matcher(key).matches()
                  && UNICODE_SPACE.matcher(Quoting.withoutQuoted(value)).find()),
          property.origin(),
          "%s has %s, which is not read as a space. Replace it with one, or remove it."
              .formatted(quote(key), quote(space.group())));
    }
  }
}
