package dev.headway.internal.run;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who is told of a run's end.
 *
 * @param success if not null, the addresses that replace the flow's own
 * @param failure likewise
 * @param onFirstFailure whether mail also goes out when a job fails while others still run
 * @param onLastFailure has no effect, as in Azkaban, whose clients read it back
 */
public record MailOptions(
    @Nullable List<String> success,
    @Nullable List<String> failure,
    boolean onFirstFailure,
    boolean onLastFailure) {
  public static final MailOptions DEFAULT = new MailOptions(null, null, true, false);

  /** The addresses in a list with commas, semicolons or spaces between them, in lower case. */
  public static List<String> addresses(String list) {
    return Pattern.compile("[,;\\s]+")
        .splitAsStream(list.toLowerCase(Locale.ROOT))
        .filter(address -> !address.isEmpty())
        .distinct()
        .toList();
  }

  /** Takes the flow's own settings. */
  public List<String> recipients(boolean ofSuccess, Map<String, String> flow) {
    List<String> given = ofSuccess ? success : failure;
    return given != null
        ? given
        : addresses(
            flow.getOrDefault(ofSuccess ? "success.emails" : "failure.emails", "")
                + ","
                + flow.getOrDefault("notify.emails", ""));
  }
}
