package dev.headway.jobtracker.notice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.run.Status;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.properties.LazyProperties;
import dev.headway.jobtracker.run.Effect;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.Run;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates the HTTP callbacks that a job's properties request for its start and its end. */
final class JobCallbacks {
  private static final String HADOOP_URL = "job.end.notification.url";
  private static final Pattern TOKEN = Pattern.compile("\\?\\{(\\w+)}");

  private final JobProperties properties;
  private final int maxCallbacks;
  private final String server;

  JobCallbacks(Settings settings, JobProperties properties) {
    this.properties = properties;
    this.maxCallbacks = ProjectLimits.of(settings).maxCallbacks();
    this.server =
        ServerSettings.PUBLIC_URL
            .from(settings)
            .map(url -> url.replaceFirst("^\\w+://", "").replaceFirst("/.*", ""))
            .orElse(ServerSettings.BIND.from(settings) + ":" + ServerSettings.PORT.from(settings));
  }

  void add(Run run, Effect.Changed change, long now, RunNotices.Sink sink) {
    boolean isRetried = change.status() == Status.QUEUED || change.status() == Status.READY;
    Status status = isRetried ? Status.FAILED : change.status();
    List<String> events =
        change.from() == Status.QUEUED
                || change.from() == Status.RUNNING
                || change.from() == Status.KILLING
            ? eventsOf(status)
            : List.of();
    if (events.isEmpty() || !hasAnyCallback(run, change.job(), events)) {
      return;
    }
    LazyProperties values =
        properties.ofJob(run, change.job(), change.attempt() - (isRetried ? 1 : 0), now);
    for (String event : events) {
      String prefix = "job.notification." + event + ".";
      for (int number = 1;
          number <= maxCallbacks && values.properties().containsKey(prefix + number + ".url");
          number++) {
        String callback = prefix + number;
        sink.addOrWarn(() -> request(run, values, callback, tokens(run, change.job(), status)));
      }
    }
    if (change.status().isFinal()) {
      sink.addOrWarn(() -> values.get(HADOOP_URL).map(url -> jobEnd(run, change, url)));
    }
  }

  /**
   * Returns whether the job configures any callback. Few jobs do, and this check is much faster
   * than merging all of a job's properties.
   */
  private boolean hasAnyCallback(Run run, JobState job, List<String> events) {
    List<String> keys = new ArrayList<>();
    keys.add(HADOOP_URL);
    events.forEach(event -> keys.add("job.notification." + event + ".1.url"));
    return properties.isAnySet(run, job.node(), keys);
  }

  private static List<String> eventsOf(Status status) {
    return switch (status) {
      case RUNNING -> List.of("started");
      case SUCCEEDED -> List.of("success", "completed");
      case FAILED, KILLED -> List.of("failure", "completed");
      case FAILED_SUCCEEDED -> List.of("completed");
      default -> List.of();
    };
  }

  private Map<String, String> tokens(Run run, JobState job, Status status) {
    return Map.of(
        "server",
        server,
        "project",
        run.graph().version().projectName(),
        "flow",
        run.submission().flow(),
        "executionId",
        Long.toString(run.key().id()),
        "job",
        job.node().name(),
        "status",
        status.name().toLowerCase(Locale.ROOT));
  }

  private static Optional<Notice> request(
      Run run, LazyProperties values, String callback, Map<String, String> tokens)
      throws InvalidJobException {
    Map<String, String> headers = new LinkedHashMap<>();
    values
        .get(callback + ".headers")
        .orElse("")
        .lines()
        .map(line -> line.split(":", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> headers.put(pair[0].strip(), pair[1].strip()));
    String method = values.get(callback + ".method").orElse("GET").toUpperCase(Locale.ROOT);
    String body = fill(values.get(callback + ".body").orElse(""), tokens::get);
    return values
        .get(callback + ".url")
        .map(url -> fill(url, name -> tokens.containsKey(name) ? encode(tokens.get(name)) : null))
        .map(url -> new Notice.Callback(run.submission().projectId(), method, url, headers, body));
  }

  /** Replaces the tokens in a single pass, so that a token inside a job's name is not expanded. */
  private static String fill(String template, Function<String, @Nullable String> tokens) {
    return TOKEN
        .matcher(template)
        .replaceAll(
            token ->
                Matcher.quoteReplacement(
                    requireNonNullElse(tokens.apply(token.group(1)), token.group())));
  }

  /**
   * Builds Hadoop's job-end notification. Hadoop has only three final statuses, and notifies only
   * for the last attempt.
   */
  private static Notice jobEnd(Run run, Effect.Changed change, String url) {
    String filled =
        url.replace("$jobId", encode(run.key().id() + ":" + change.job().node().nestedId()))
            .replace(
                "$jobStatus",
                (change.status().isGood() ? Status.SUCCEEDED : change.status()).name());
    return new Notice.Callback(run.submission().projectId(), "GET", filled, Map.of(), "");
  }

  /** URL-encodes text so that it is valid in a path as well as in a query. */
  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
