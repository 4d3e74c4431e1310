package dev.headway.internal.run;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * How long a run and its jobs may take.
 *
 * @param emails who is alerted; if empty, the recipients of the flow's failure mail
 */
public record Sla(List<Rule> rules, List<String> emails) {
  public static final Sla NONE = new Sla(List.of(), List.of());
  private static final int MAX_RULES = 1000;

  /**
   * One limit, counted from the start of the run or of the job's attempt.
   *
   * @param job a nested id, or empty for the whole run
   * @param needsSuccess true if only a success meets the rule, and false if any end does
   */
  public record Rule(String job, boolean needsSuccess, long millis, boolean alerts, boolean kills) {
    public Rule {
      if (millis <= 0 || (!alerts && !kills)) {
        throw RefusedException.invalid(
            "An SLA rule needs a duration above 0, and must alert, kill or both.");
      }
    }

    /** Returns what the rule applies to, in words. */
    public String subject() {
      return job.isEmpty() ? "the run" : job;
    }

    /** Returns what the subject has to do, as in "succeed within 30m". */
    public String requirement() {
      return (needsSuccess ? "succeed" : "end")
          + " within "
          + Durations.format(Duration.ofMillis(millis));
    }
  }

  public Sla {
    if (rules.size() > MAX_RULES) {
      throw RefusedException.invalid("A run can have up to %d SLA rules.".formatted(MAX_RULES));
    }
  }

  /** Returns the addresses to alert: this SLA's own, or else the recipients of failure mail. */
  public List<String> recipients(MailOptions mail, Map<String, String> flowSettings) {
    return emails.isEmpty() ? mail.recipients(false, flowSettings) : emails;
  }
}
