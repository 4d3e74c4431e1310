package dev.headway.internal.secret;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides from a property's key whether its value is a secret. */
public final class SecretKeys {
  private static final String SECRET_PREFIX = "secret.";

  private static final List<String> SECRET_WORDS =
      List.of("password", "passwd", "passphrase", "secret", "token");

  /**
   * The word {@code key} alone does not count, because it usually names a column, as in {@code
   * partition_key}.
   */
  private static final String KEYS =
      "(?:(?:api|access|private|app|auth|encryption|licen[cs]e|signing|ssh|storage)[._-]?key|account\\.key)";

  private static final String PASSWORDS =
      "password|passwd|passphrase|secret(?:[._-]?key)?|(?<![a-z])(?:pass|pw)|(?<!^env\\.|^env\\.old)pwd";

  private static final Pattern KEY_NAME = Pattern.compile(KEYS + "(?![a-z])");
  private static final Pattern CAMEL_CASE_BOUNDARY = Pattern.compile("(?<=[a-z0-9])(?=[A-Z][a-z])");
  private static final Pattern PASSWORD = Pattern.compile("(?:" + PASSWORDS + ")$");
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?:%s|%s|token|credentials?|authorization)$".formatted(PASSWORDS, KEYS));

  private static final int MAX_CACHED_KEYS = 2000;
  private static final int MAX_CACHED_KEY_LENGTH = 100;
  private static final LoadingCache<String, Boolean> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_CACHED_KEYS)
          .build(SecretKeys::hasSecretWord);

  private SecretKeys() {}

  /**
   * The result is cached, because this is called several times for every property of every job, and
   * most jobs have the same keys.
   */
  static boolean suggestsSecret(String key) {
    return key.length() <= MAX_CACHED_KEY_LENGTH ? CACHE.get(key) : hasSecretWord(key);
  }

  private static boolean hasSecretWord(String key) {
    String name = key.toLowerCase(Locale.ROOT);
    for (String word : SECRET_WORDS) {
      if (name.contains(word)) {
        return true;
      }
    }
    return key.endsWith("_X")
        || (name.contains("key") && KEY_NAME.matcher(toSnakeCase(key)).find())
        || ((name.endsWith("pass")
                || name.endsWith("pwd")
                || name.endsWith("pw")
                || name.contains("credential")
                || name.endsWith("authorization"))
            && isCredential(key));
  }

  /**
   * Whether the value is the credential itself, as for {@code db_password}, and not something about
   * one, as for {@code token.lifetime}.
   */
  public static boolean isCredential(String key) {
    return key.endsWith("_X") || CREDENTIAL.matcher(toSnakeCase(key)).find();
  }

  /**
   * Whether a parameter or an output is a password that must not be substituted. A password can
   * contain any character, including a dollar sign. It is still substituted if it is a reference to
   * another property, or refers to a project secret.
   */
  public static boolean isVerbatim(String key, String value) {
    String text = value.strip();
    return key.startsWith(SECRET_PREFIX)
        || (suggestsSecret(key)
            && PASSWORD.matcher(toSnakeCase(key)).find()
            && !(text.startsWith("${") && text.endsWith("}"))
            && !text.contains("${" + SECRET_PREFIX)
            && !text.contains("${" + Masks.TAG_PREFIX));
  }

  /** Returns the keys of the parameters for which {@link #isVerbatim} is true. */
  public static Set<String> verbatimIn(Map<String, String> parameters) {
    Set<String> keys = new HashSet<>(parameters.keySet());
    keys.removeIf(key -> !isVerbatim(key, parameters.getOrDefault(key, "")));
    return keys;
  }

  private static String toSnakeCase(String key) {
    return CAMEL_CASE_BOUNDARY.matcher(key).replaceAll("_").toLowerCase(Locale.ROOT);
  }
}
