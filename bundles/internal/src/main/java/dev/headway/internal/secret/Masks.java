package dev.headway.internal.secret;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The secret values that must not be shown, in a log or anywhere else.
 *
 * @param values masked wherever they occur; sorted longest first, in case one contains another
 * @param besideKeys short values, which are masked only where they follow their key
 */
public record Masks(List<String> values, List<Pair> besideKeys) {
  public static final Masks NONE = new Masks(List.of(), List.of());
  public static final String MASK = "********";

  /**
   * The prefix of a value that the store has encrypted. A value that still has it could not be
   * decrypted.
   */
  public static final String ENCRYPTED_PREFIX = "headway-sealed:";

  /** The prefix of the keys that {@link #tag} adds. */
  public static final String TAG_PREFIX = "headway.output.secret.";

  /**
   * Masking a shorter value, such as "true", wherever it occurs would reveal the value and make the
   * log unreadable.
   */
  public static final int MIN_MASKED_LENGTH = 8;

  private static final Pattern REFERENCE = Pattern.compile("\\s*\\$\\{[\\w.]+}\\s*");

  private static final Pattern FLAG = Pattern.compile("(?i)true|false|yes|no|on|off|none|null|\\d");

  /**
   * Matches a short password that is unlikely to occur in a log by chance, because it is neither a
   * word nor a number.
   */
  private static final Pattern DISTINCTIVE_VALUE = Pattern.compile("(?!\\p{L}+$|[\\d.-]+$).{4,}");

  /**
   * Matches the assignment of a password. PWD followed by a path is excluded, because that is the
   * shell's working directory.
   */
  private static final String ASSIGNMENT =
      "(password|(?<=[?&;])pwd|(?<![a-z])pwd(?!=['\"]?[/.~]))(?:=| = )";

  /** In each pattern, group 1 is the text before a password and group 2 is the password. */
  private static final List<Pattern> PASSWORDS_IN_TEXT =
      Stream.of(
              "://([^\\s/:@]*+):([^\\s/@]++)@",
              ASSIGNMENT + "(?!\\\\\")([^\\s&;'\"]++)",
              ASSIGNMENT + "'([^'\\n]++)'",
              ASSIGNMENT + "\\\\?\"((?:[^\"\\\\\\n]|\\\\(?!\"))++)\\\\?\"")
          .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
          .toList();

  /**
   * Matches text that is not a password itself: a reference that a shell or a later substitution
   * will replace, or a mask.
   */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(".*\\$\\{.*|\\$\\(.*|`.*|\\$[A-Za-z_]\\w*|\\*+");

  /**
   * A short secret and the last word of its key. An environment variable or a command-line option
   * usually keeps only that word.
   */
  public record Pair(String key, String value) {}

  public Masks {
    values =
        values.stream()
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  public static boolean isSecret(String key) {
    return SecretKeys.suggestsSecret(key);
  }

  /**
   * Returns masks for the properties whose keys suggest a secret, and for passwords in URLs and
   * connection strings.
   */
  @SafeVarargs
  public static Masks of(Map<String, String>... sources) {
    List<String> values = new ArrayList<>();
    List<Pair> pairs = new ArrayList<>();
    for (Map<String, String> properties : sources) {
      properties.forEach(
          (key, value) -> {
            if (hidesWhole(key, value)) {
              add(key, value, values, pairs);
            } else if (value.contains("://") || value.contains("=")) {
              addPasswordsIn(value, values, pairs);
            }
          });
    }
    return values.isEmpty() && pairs.isEmpty() ? NONE : new Masks(values, pairs);
  }

  /**
   * Whether the whole value must be masked: its key suggests a secret, and it is neither blank nor
   * just a reference to another property.
   */
  public static boolean hidesWhole(String key, String value) {
    return isSecret(key) && !value.isBlank() && !REFERENCE.matcher(value).matches();
  }

  private static void add(String key, String value, List<String> values, List<Pair> pairs) {
    String text = value.strip();
    if (text.length() >= MIN_MASKED_LENGTH) {
      addLongLines(value, values);
    } else if (key.startsWith(TAG_PREFIX)
        || (SecretKeys.isCredential(key) && DISTINCTIVE_VALUE.matcher(text).matches())) {
      addForms(text, values);
    } else {
      pairs.add(new Pair(key.substring(key.lastIndexOf('.') + 1), text));
    }
  }

  private static void addPasswordsIn(String text, List<String> values, List<Pair> pairs) {
    PASSWORDS_IN_TEXT.stream()
        .flatMap(pattern -> pattern.matcher(text).results())
        .filter(found -> !PLACEHOLDER.matcher(found.group(2)).matches())
        .forEach(
            found -> {
              String password = found.group(2);
              if (password.length() >= MIN_MASKED_LENGTH
                  || DISTINCTIVE_VALUE.matcher(password).matches()) {
                addForms(password, values);
              } else {
                pairs.add(new Pair(found.group(1), password));
              }
            });
  }

  /**
   * Returns a job's outputs with an extra entry for each secret that they contain. The extra keys
   * look like secrets, so the values stay masked wherever the outputs are passed.
   */
  public Map<String, String> tag(Map<String, String> outputs, int job) {
    Map<String, String> tagged = new HashMap<>(outputs);
    Stream<String> whole =
        values.stream()
            .filter(value -> outputs.values().stream().anyMatch(output -> output.contains(value)));
    Stream<String> brief =
        besideKeys.stream()
            .filter(
                pair ->
                    SecretKeys.isCredential(pair.key()) && !FLAG.matcher(pair.value()).matches())
            .map(Pair::value)
            .filter(
                value ->
                    outputs.values().stream()
                        .anyMatch(
                            Pattern.compile("(?<!\\w)" + Pattern.quote(value) + "(?!\\w)")
                                .asPredicate()));
    Stream.concat(whole, brief)
        .distinct()
        .forEach(value -> tagged.put(TAG_PREFIX + job + "." + tagged.size(), value));
    return tagged;
  }

  /**
   * Returns these masks extended with values that are known to be secrets, however short they are.
   */
  public Masks and(Collection<String> secrets) {
    if (secrets.isEmpty()) {
      return this;
    }
    List<String> all = new ArrayList<>(values);
    for (String secret : secrets) {
      if (secret.strip().lines().count() == 1) {
        addForms(secret.strip(), all);
      } else {
        addLongLines(secret, all);
      }
    }
    return new Masks(all, besideKeys);
  }

  /** Adds each line of a secret separately, because a log is masked line by line. */
  private static void addLongLines(String value, List<String> values) {
    value
        .lines()
        .map(String::strip)
        .filter(line -> line.length() >= MIN_MASKED_LENGTH)
        .forEach(line -> addForms(line, values));
  }

  /**
   * Adds the value in three forms: unchanged, shell-quoted as in a logged command, and escaped as
   * in a properties file.
   */
  private static void addForms(String value, List<String> values) {
    values.add(value);
    values.add(value.replace("'", "'\\''"));
    values.add(
        value
            .replaceAll("[\\\\:=#!]", "\\\\$0")
            .chars()
            .mapToObj(unit -> unit < 0x7f ? Character.toString(unit) : "\\u%04X".formatted(unit))
            .collect(Collectors.joining()));
  }

  /** Returns the union of these masks and others. */
  public Masks and(Masks others) {
    return others.equals(NONE)
        ? this
        : new Masks(
            Stream.concat(values.stream(), others.values.stream()).toList(),
            Stream.concat(besideKeys.stream(), others.besideKeys.stream()).distinct().toList());
  }

  public String apply(String text) {
    String masked = text;
    for (String value : values) {
      masked = masked.replace(value, MASK);
    }
    for (Pair pair : besideKeys) {
      if (masked.contains(pair.value())) {
        masked =
            masked.replaceAll(
                "((?i:"
                    + Pattern.quote(pair.key())
                    + ")[\"']?(?: ?[=:] ?| )[\"']?)"
                    + Pattern.quote(pair.value())
                    + "(?!\\w)",
                "$1" + MASK);
      }
    }
    return masked;
  }

  /**
   * Returns the properties for display, masked and sorted by key. A value that only refers to
   * another property is not masked.
   */
  public Map<String, String> apply(Map<String, String> properties) {
    Masks all = and(of(properties));
    Map<String, String> shown = new TreeMap<>();
    properties.forEach((key, value) -> shown.put(key, all.apply(key, value)));
    return shown;
  }

  /** Returns one property's value for display. */
  public String apply(String key, String value) {
    return hidesWhole(key, value) ? MASK : apply(value);
  }
}
