package dev.headway.internal.run;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who gets mail when a run ends.
 *
 * @param success if not null, the addresses that replace the flow's own for a success
 * @param failure if not null, the addresses that replace the flow's own for a failure
 * @param onFirstFailure whether mail is also sent when a job fails while others still run
 * @param onLastFailure has no effect, as in Azkaban; it is kept because Azkaban's clients read it
 *     back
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

  /**
   * Returns the addresses for a success or a failure: these options' list if it is set, or else the
   * addresses in the flow's settings.
   */
  public List<String> recipients(boolean forSuccess, Map<String, String> flowSettings) {
    List<String> given = forSuccess ? success : failure;
    return given != null
        ? given
        : addresses(
            flowSettings.getOrDefault(forSuccess ? "success.emails" : "failure.emails", "")
                + ","
                + flowSettings.getOrDefault("notify.emails", ""));
  }
}
