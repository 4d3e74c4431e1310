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
 * The values that must not be shown, in a log or anywhere else.
 *
 * @param values hidden wherever they occur; the longest first, in case one holds another
 * @param besideKeys short values, hidden only where they follow their key
 */
public record Masks(List<String> values, List<Pair> besideKeys) {
  public static final Masks NONE = new Masks(List.of(), List.of());
  public static final String MASK = "********";

  /** How a value starts that the store has encrypted, and so one that it could not decrypt. */
  public static final String SEALED = "headway-sealed:";

  /** How the keys that {@link #tag} adds start. */
  public static final String TAG = "headway.output.secret.";

  /**
   * Hiding a shorter value, such as "true", wherever it occurs would give it away and wreck the
   * log.
   */
  public static final int SHORTEST = 8;

  private static final Pattern REFERENCE = Pattern.compile("\\s*\\$\\{[\\w.]+}\\s*");

  private static final Pattern FLAG = Pattern.compile("(?i)true|false|yes|no|on|off|none|null|\\d");

  /** A short password that no log holds by chance, since it is neither a word nor a number. */
  private static final Pattern UNLIKE_A_WORD = Pattern.compile("(?!\\p{L}+$|[\\d.-]+$).{4,}");

  /** A shell's PWD is followed by a path. */
  private static final String ASSIGNMENT =
      "(password|(?<=[?&;])pwd|(?<![a-z])pwd(?!=['\"]?[/.~]))(?:=| = )";

  /** Each gives what stands before a password, and the password. */
  private static final List<Pattern> PASSWORDS_IN_TEXT =
      Stream.of(
              "://([^\\s/:@]*+):([^\\s/@]++)@",
              ASSIGNMENT + "(?!\\\\\")([^\\s&;'\"]++)",
              ASSIGNMENT + "'([^'\\n]++)'",
              ASSIGNMENT + "\\\\?\"((?:[^\"\\\\\\n]|\\\\(?!\"))++)\\\\?\"")
          .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
          .toList();

  /** Where a shell or a later substitution will put the password, or it is masked already. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(".*\\$\\{.*|\\$\\(.*|`.*|\\$[A-Za-z_]\\w*|\\*+");

  /**
   * The last word of a key, which is all that a variable or an option keeps of it, and its value.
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
   * For the properties whose keys suggest a secret, and the passwords in URLs and connection
   * strings.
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

  /** Whether it is the value of a key that suggests a secret, and more than another's name. */
  public static boolean hidesWhole(String key, String value) {
    return isSecret(key) && !value.isBlank() && !REFERENCE.matcher(value).matches();
  }

  private static void add(String key, String value, List<String> values, List<Pair> pairs) {
    String text = value.strip();
    if (text.length() >= SHORTEST) {
      addLongLines(value, values);
    } else if (key.startsWith(TAG)
        || (SecretKeys.isCredential(key) && UNLIKE_A_WORD.matcher(text).matches())) {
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
              if (password.length() >= SHORTEST || UNLIKE_A_WORD.matcher(password).matches()) {
                addForms(password, values);
              } else {
                pairs.add(new Pair(found.group(1), password));
              }
            });
  }

  /**
   * A job's outputs, and beside them each hidden value that they hold, under a key that gets it
   * hidden wherever they go.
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
        .forEach(value -> tagged.put(TAG + job + "." + tagged.size(), value));
    return tagged;
  }

  /** These masks, and values that are known to be secrets, however short. */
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

  /** Line by line, since that is how a log is read. */
  private static void addLongLines(String value, List<String> values) {
    value
        .lines()
        .map(String::strip)
        .filter(line -> line.length() >= SHORTEST)
        .forEach(line -> addForms(line, values));
  }

  /** As it is, as the log quotes it in a command, and as a properties file escapes it. */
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

  /** These masks and others. */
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
   * Properties as they may be shown, by key. A value that only names another property is no secret.
   */
  public Map<String, String> apply(Map<String, String> properties) {
    Masks all = and(of(properties));
    Map<String, String> shown = new TreeMap<>();
    properties.forEach(
        (key, value) -> shown.put(key, hidesWhole(key, value) ? MASK : all.apply(value)));
    return shown;
  }
}
