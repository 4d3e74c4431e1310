package dev.headway.jobtypes.yarn;

import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.AttemptDetails;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses application ids, progress, counters and tracking links from what the clients of Hadoop,
 * Hive, Spark and Pig print. Because it reads only the output, it works for jobs of any type, and
 * across a restart of the worker.
 */
final class HadoopOutputParser implements ClusterApplications.OutputParser {
  /**
   * Matches the lines that only the submitting client prints. An id that is merely mentioned may
   * belong to someone else's application, which must not be killed.
   */
  private static final Pattern SUBMITTED =
      Pattern.compile(
          "(?:Submitt(?:ed|ing) application application|Running job: job|Starting Job = job)(_\\d{1,19}_\\d{1,10})\\b");

  private static final Pattern ENDED =
      Pattern.compile(
          "(?:Job job|Ended Job = job|Application report for application)(_\\d{1,19}_\\d{1,10})(?: completed successfully| failed with state|$| \\(state: (?:FINISHED|FAILED|KILLED))");
  private static final Pattern PROGRESS =
      Pattern.compile(" map (?:= )?(\\d{1,3})%,? +reduce (?:= )?(\\d{1,3})%");
  private static final Pattern LINK =
      Pattern.compile(
          "(?:The url to track the job:|tracking URL:|Tracking URL =) (https?://\\S{1,1000})");
  private static final Pattern COUNTERS = Pattern.compile(".*: Counters: \\d+");
  private static final Pattern COUNTER = Pattern.compile("\t\t(.{1,300})=(-?\\d{1,18})");

  /** The placeholder URL that the local job runner prints, although it has no web page. */
  private static final String LOCAL_RUNNER_LINK = "http://localhost:8080/";

  /**
   * The limit on applications and on counters, which are all sent in each heartbeat. Hadoop itself
   * allows 120 counters per job.
   */
  private static final int MAX_ITEMS = 1000;

  private final Set<String> submitted = new LinkedHashSet<>();
  private final Set<String> ended = new HashSet<>();
  private final Map<String, Map<String, Long>> counters = new LinkedHashMap<>();
  private @Nullable Integer percent;
  private @Nullable String link;

  /** The current counter group while a list of counters is being read, and otherwise null. */
  private @Nullable String group;

  private int counterCount;

  /** Parses a line, and returns whether it may have changed the details. */
  @Override
  public boolean read(String line) {
    if (group != null && line.startsWith("\t")) {
      readCounter(line, group);
      return true;
    }
    group = line.contains("Counters: ") && COUNTERS.matcher(line).matches() ? "" : null;
    boolean hasUpdates = false;
    if (line.contains("application_") || line.contains("job_")) {
      SUBMITTED.matcher(line).results().forEach(found -> submitted("application" + found.group(1)));
      ENDED
          .matcher(line)
          .results()
          .map(found -> "application" + found.group(1))
          .filter(submitted::contains)
          .forEach(ended::add);
      hasUpdates = true;
    }
    if (line.contains("% ") || line.contains("%,")) {
      PROGRESS
          .matcher(line)
          .results()
          .forEach(
              found ->
                  percent =
                      Math.min(
                          100,
                          (Integer.parseInt(found.group(1)) + Integer.parseInt(found.group(2)))
                              / 2));
      hasUpdates = true;
    }
    if (line.contains(" http")) {
      LINK.matcher(line)
          .results()
          .map(found -> found.group(1))
          .filter(url -> !url.equals(LOCAL_RUNNER_LINK))
          .forEach(url -> link = url);
      hasUpdates = true;
    }
    return hasUpdates;
  }

  private void readCounter(String line, String inGroup) {
    Matcher counter = COUNTER.matcher(line);
    if (!counter.matches()) {
      group = line.substring(0, Math.min(line.length(), 300)).strip();
    } else if (counters.getOrDefault(inGroup, Map.of()).containsKey(counter.group(1))
        || counterCount++ < MAX_ITEMS) {
      counters
          .computeIfAbsent(inGroup, name -> new LinkedHashMap<>())
          .merge(counter.group(1), Long.valueOf(counter.group(2)), Long::sum);
    }
  }

  @Override
  public void addLiveApplication(String application) {
    if (YarnApplications.ID.matcher(application).matches()) {
      submitted(application);
    }
  }

  private void submitted(String application) {
    if (submitted.size() == MAX_ITEMS && !submitted.contains(application)) {
      String oldest =
          submitted.stream()
              .filter(ended::contains)
              .findFirst()
              .orElse(submitted.iterator().next());
      submitted.remove(oldest);
      ended.remove(oldest);
    }
    submitted.add(application);
  }

  /** Returns the submitted applications that are not known to have ended. */
  @Override
  public Set<String> live() {
    Set<String> live = new LinkedHashSet<>(submitted);
    live.removeAll(ended);
    return live;
  }

  @Override
  public AttemptDetails details(Masks masks) {
    Map<String, Map<String, Long>> copy = new LinkedHashMap<>();
    counters.forEach(
        (name, values) ->
            values.forEach(
                (counter, value) ->
                    copy.computeIfAbsent(masks.apply(name), key -> new LinkedHashMap<>())
                        .put(masks.apply(counter), value)));
    return new AttemptDetails(
        null,
        percent,
        link == null ? null : masks.apply(link),
        copy,
        List.copyOf(submitted),
        List.copyOf(live()));
  }
}
