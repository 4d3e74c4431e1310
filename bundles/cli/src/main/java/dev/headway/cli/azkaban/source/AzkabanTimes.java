package dev.headway.cli.azkaban.source;

import dev.headway.cli.report.ImportReport;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the times of an Azkaban's schedules. Azkaban writes them as text in its server's zone,
 * without an offset.
 *
 * @param firstTimes the first time of each schedule in epoch milliseconds, by project and flow
 */
public record AzkabanTimes(ZoneId zone, Map<List<String>, Long> firstTimes) {
  private static final Pattern PAGE_ZONE =
      Pattern.compile("var timezone\\s*=\\s*[\"']([^\"']+)[\"']");
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  /**
   * Reads the zone from Azkaban's front page. The zone that the user gave applies only if the page
   * has none, or has an abbreviation such as CST, which several zones share.
   */
  public static AzkabanTimes read(AzkabanClient client, Optional<ZoneId> given, ImportReport report)
      throws IOException, InterruptedException {
    Optional<String> written =
        PAGE_ZONE.matcher(client.page("/index")).results().map(match -> match.group(1)).findFirst();
    Optional<ZoneId> shown =
        written
            .filter(
                id ->
                    ZoneId.getAvailableZoneIds().contains(id) || id.matches("GMT[+-]\\d\\d:\\d\\d"))
            .map(ZoneId::of);
    ZoneId zone =
        shown
            .or(() -> given)
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "Azkaban %s. Give its default.timezone.id with --zone, as in --zone Europe/Berlin."
                            .formatted(
                                written
                                    .map(
                                        "shows its time zone as '%s', which does not identify one zone"
                                            ::formatted)
                                    .orElse("does not show its time zone"))));
    given
        .filter(other -> !other.getRules().equals(zone.getRules()))
        .ifPresent(
            other ->
                report.problem(
                    "Azkaban's time zone is %s, so --zone %s is ignored.".formatted(zone, other)));
    Map<List<String>, Long> firstTimes = new HashMap<>();
    report.attempt(
        "the exact start times of the schedules",
        () ->
            client
                .get("/schedule", "loadFlow", Map.of())
                .list("items")
                .forEach(
                    item ->
                        firstTimes.put(
                            List.of(item.text("projectname"), item.text("flowname")),
                            item.number("time"))));
    return new AzkabanTimes(zone, firstTimes);
  }

  /**
   * Returns a schedule's first time. Refuses it if Azkaban's two forms of that time show that the
   * zone is wrong.
   */
  public long firstTime(String project, String flow, AzkabanJson schedule) {
    String text = schedule.text("firstSchedTime");
    Long exact = firstTimes.get(List.of(project, flow));
    if (exact == null) {
      return Times.parse("firstSchedTime", text, zone);
    }
    if (!format(exact).equals(text)) {
      throw RefusedException.invalid(
          "Azkaban shows its first time as %s, but that moment is %s in %s, so Azkaban is in another zone. Give its default.timezone.id with --zone."
              .formatted(text, format(exact), zone));
    }
    return exact / 1000 * 1000;
  }

  /** Returns the next time of a schedule or a trigger, if it has one. */
  public Optional<Long> nextTime(AzkabanJson schedule) {
    return Optional.of(schedule.text("nextExecTime"))
        .filter(text -> text.matches("\\d{4}-.*") && !text.startsWith("19"))
        .map(text -> Times.parse("nextExecTime", text, zone));
  }

  /** Formats a time as Azkaban does. */
  public String format(long time) {
    return FORMAT.format(Instant.ofEpochMilli(time).atZone(zone));
  }

  /** Whether Azkaban writes two times alike. It does so for the two halves of a repeated hour. */
  public boolean areShownAlike(long first, long second) {
    return format(first).equals(format(second));
  }
}
