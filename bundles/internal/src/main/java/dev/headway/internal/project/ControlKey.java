package dev.headway.internal.project;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.notice.Notifier;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A key that steers a job or its flow, and what its value must look like. A run passes over a value
 * that it cannot read, so uploads, requests and overrides are checked against these.
 *
 * @param isSubstituted false for one that is needed before the job starts
 * @param form what to write, to follow "Write"
 */
public record ControlKey(
    String key, boolean isSubstituted, Predicate<String> isSound, String form) {
  public static final List<ControlKey> ALL =
      List.of(
          new ControlKey(
              RetryKeys.COUNT,
              true,
              text -> RetryKeys.count(text).isPresent(),
              "the number of extra attempts as a whole number, such as 3"),
          new ControlKey(
              RetryKeys.BACKOFF,
              true,
              text -> RetryKeys.backoff(text).isPresent(),
              "a duration such as 30s or 5m, or a whole number of milliseconds"),
          new ControlKey(
              "headway.foreach.parallelism",
              true,
              text -> text.matches("\\d{1,9}"),
              "a whole number"),
          new ControlKey(
              "headway.memory",
              false,
              text -> Settings.parseSize(text).isPresent(),
              "a size, such as 4g"),
          new ControlKey(
              Notifier.PREFIX + Notifier.WEBHOOK,
              true,
              text -> text.matches("(?i)https?://\\S+"),
              "a URL that starts with https:// or http://"),
          flag("job.succeed.on.failure", true),
          flag("headway.idempotent", true),
          flag(Notifier.ONLY_FAILURES, true),
          flag("headway.spread", false),
          flag("headway.needs.previous", false),
          flag("root.node", false),
          name("headway.labels"),
          name("headway.pool"),
          name("headway.queue"),
          name("headway.host"));

  /** It is not among {@link #ALL}, since a project written for Azkaban may have its own. */
  public static final ControlKey TIMEOUT =
      new ControlKey(
          "timeout",
          true,
          text -> Durations.parse(text).isPresent(),
          "a number and a unit, such as 90s or 2h");

  /** Whatever is not true counts as false, which is right for the usual words for false. */
  private static ControlKey flag(String key, boolean isSubstituted) {
    return new ControlKey(
        key, isSubstituted, text -> text.matches("(?i)true|false|no|off|0"), "true or false");
  }

  private static ControlKey name(String key) {
    return new ControlKey(key, false, text -> true, "");
  }

  /** Whether the key says where news of a job or a run goes, so that no job needs its value. */
  public static boolean isOfANotice(String key) {
    return key.startsWith(Notifier.PREFIX)
        || key.startsWith("job.notification.")
        || key.equals("job.end.notification.url");
  }

  /** Refuses the values of a request that no run could read. */
  public static void checkAll(Map<String, String> values) {
    ALL.forEach(control -> control.check(values));
  }

  /** The same, for this key alone. */
  public void check(Map<String, String> values) {
    String value = values.getOrDefault(key, "").strip();
    boolean isLiteral = !value.contains("${") && !value.contains("$(");
    if (!isLiteral && !isSubstituted) {
      throw RefusedException.invalid(
          "'%s' is read before substitution. Write the value itself.".formatted(key));
    }
    if (isLiteral && !value.isEmpty() && !isSound.test(value)) {
      throw RefusedException.invalid(
          "The value of '%s' cannot be read. Write %s.".formatted(key, form));
    }
  }
}
