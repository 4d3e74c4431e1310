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
 * What the clients of Hadoop, Hive, Spark and Pig print about their work. Reading that works for
 * any job that starts one of them, whatever its type, and through a restart of the worker.
 */
final class HadoopOutputParser implements ClusterApplications.OutputParser {
  /**
   * Each of these is printed only by the client that submits. An id that is merely mentioned is not
   * ours to kill.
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

  /** What the local job runner gives as its page, though it has none. */
  private static final String NO_LINK = "http://localhost:8080/";

  /** All of this travels in each heartbeat. Hadoop itself allows a job 120 counters. */
  private static final int MOST_ITEMS = 1000;

  private final Set<String> submitted = new LinkedHashSet<>();
  private final Set<String> ended = new HashSet<>();
  private final Map<String, Map<String, Long>> counters = new LinkedHashMap<>();
  private @Nullable Integer percent;
  private @Nullable String link;

  /** Null except within a list of counters. */
  private @Nullable String group;

  private int counterCount;

  /** Returns whether the line may have told something new. */
  @Override
  public boolean read(String line) {
    if (group != null && line.startsWith("\t")) {
      readCounter(line, group);
      return true;
    }
    group = line.contains("Counters: ") && COUNTERS.matcher(line).matches() ? "" : null;
    boolean news = false;
    if (line.contains("application_") || line.contains("job_")) {
      SUBMITTED.matcher(line).results().forEach(found -> submitted("application" + found.group(1)));
      ENDED
          .matcher(line)
          .results()
          .map(found -> "application" + found.group(1))
          .filter(submitted::contains)
          .forEach(ended::add);
      news = true;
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
      news = true;
    }
    if (line.contains(" http")) {
      LINK.matcher(line)
          .results()
          .map(found -> found.group(1))
          .filter(url -> !url.equals(NO_LINK))
          .forEach(url -> link = url);
      news = true;
    }
    return news;
  }

  private void readCounter(String line, String inGroup) {
    Matcher counter = COUNTER.matcher(line);
    if (!counter.matches()) {
      group = line.substring(0, Math.min(line.length(), 300)).strip();
    } else if (counters.getOrDefault(inGroup, Map.of()).containsKey(counter.group(1))
        || counterCount++ < MOST_ITEMS) {
      counters
          .computeIfAbsent(inGroup, name -> new LinkedHashMap<>())
          .merge(counter.group(1), Long.valueOf(counter.group(2)), Long::sum);
    }
  }

  @Override
  public void recall(String application) {
    if (YarnApplications.ID.matcher(application).matches()) {
      submitted(application);
    }
  }

  private void submitted(String application) {
    if (submitted.size() == MOST_ITEMS && !submitted.contains(application)) {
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

  /** The applications that are not known to have ended. */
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
