package dev.headway.notify;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.notice.RunReport;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.notify.format.WebhookMessage;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the text of notices. It is plain text, so nothing that a user wrote can become markup. */
final class NoticeFormatter {
  private static final int LOG_BYTES = 4000;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.US);

  record Mail(String subject, String text) {}

  /** Gives the last lines of an attempt's log, which are already masked. */
  interface LogTails {
    String of(long runId, String nestedId, int attempt, int length);
  }

  private final LogTails logs;
  private final ZoneId zone;
  private final Optional<String> serverUrl;
  private final String site;

  NoticeFormatter(Settings settings, LogTails logs) {
    this.logs = logs;
    this.zone = settings.clock().getZone();
    this.serverUrl = ServerSettings.PUBLIC_URL.from(settings);
    this.site = ServerSettings.SITE_NAME.from(settings);
  }

  Mail of(RunReport run) {
    StringBuilder text =
        new StringBuilder(summary(run))
            .append("\n\nSubmitted by ")
            .append(run.submitUser())
            .append(".\n");
    if (run.startTime() >= 0) {
      text.append("Started ").append(time(run.startTime())).append(".\n");
    }
    if (run.endTime() >= 0) {
      text.append("Ended ")
          .append(time(run.endTime()))
          .append(", after ")
          .append(Durations.format(Duration.ofMillis(run.endTime() - run.startTime())))
          .append(".\n");
    }
    for (RunReport.Failure job : run.failures()) {
      tail(run, job)
          .ifPresent(
              log ->
                  text.append("\nThe end of the log of ")
                      .append(job.nestedId())
                      .append(":\n\n")
                      .append(log));
    }
    return new Mail(
        "["
            + site
            + "] "
            + headline(run)
            + run.failures().stream().findFirst().map(job -> ": " + job.nestedId()).orElse(""),
        text.toString());
  }

  Mail of(Notice.JobEdited edit) {
    String summary =
        "%s edited job %s of %s/%s".formatted(edit.user(), edit.job(), edit.project(), edit.flow());
    return new Mail(
        "[" + site + "] " + summary,
        summary + ".\nThe project's audit log names the keys that changed.\n");
  }

  /** Returns a few lines that say what happened, to which jobs, and where to look. */
  private String summary(RunReport run) {
    return Stream.concat(lines(run).stream(), link(run).stream()).collect(Collectors.joining("\n"));
  }

  WebhookMessage message(RunReport run) {
    return new WebhookMessage(site, lines(run), link(run), run);
  }

  private static List<String> lines(RunReport run) {
    List<String> lines = new ArrayList<>();
    lines.add((headline(run) + ". " + requireNonNullElse(run.reason(), "")).strip());
    run.failures()
        .forEach(
            job ->
                lines.add(
                    "%s is %s. %s"
                        .formatted(
                            job.nestedId(), job.status(), requireNonNullElse(job.reason(), ""))
                        .strip()));
    if (run.retriedAs() >= 0) {
      lines.add("It is being retried as run " + run.retriedAs() + ".");
    }
    return lines;
  }

  private Optional<String> link(RunReport run) {
    return serverUrl.filter(any -> run.id() > 0).map(url -> url + "/executor?execid=" + run.id());
  }

  private static String headline(RunReport run) {
    if (run.alert() != null) {
      return (run.id() > 0 ? "Run " + run.id() + " of " : "")
          + run.project()
          + "/"
          + run.flow()
          + ": "
          + run.alert().replaceFirst("\\.$", "");
    }
    String what =
        switch (run.status()) {
          case SUCCEEDED -> "succeeded";
          case FAILED_FINISHING -> "is failing";
          case KILLED -> "was killed";
          default -> "failed";
        };
    return "Run %d of %s/%s %s".formatted(run.id(), run.project(), run.flow(), what);
  }

  /**
   * Returns the end of a job's log. The notice is still sent if the log cannot be read, for example
   * because it was purged.
   */
  private Optional<String> tail(RunReport run, RunReport.Failure job) {
    try {
      return Optional.of(logs.of(run.id(), job.nestedId(), job.attempt(), LOG_BYTES))
          .filter(log -> !log.isEmpty());
    } catch (RefusedException e) {
      return Optional.empty();
    }
  }

  private String time(long millis) {
    return TIME.format(Instant.ofEpochMilli(millis).atZone(zone));
  }
}
