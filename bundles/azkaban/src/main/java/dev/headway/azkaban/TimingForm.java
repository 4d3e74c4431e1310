package dev.headway.azkaban;

import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.http.Parameters;
import dev.headway.internal.trigger.Timing;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a schedule's timing from the parameters of a request. */
record TimingForm(Parameters form, Clock clock) {
  private static final Pattern TIME =
      Pattern.compile("(?i)\\s*(\\d{1,2})\\s*,\\s*([0-5]?\\d)\\s*,\\s*(am|pm)\\s*,(.*)");

  Timing cron() {
    return new Timing(
        form.text("cronExpression"),
        null,
        form.optional("timezone")
            .map(name -> Times.zone("timezone", name))
            .orElse(clock.getZone())
            .getId(),
        clock.millis(),
        end());
  }

  Timing period() {
    Matcher time = TIME.matcher(form.text("scheduleTime"));
    if (!time.matches()) {
      throw RefusedException.invalid(
          "The parameter 'scheduleTime' must be hour,minute,am or pm,zone, as in 4,30,am,UTC.");
    }
    ZoneId zone = zone(time.group(4).strip());
    int hour = Integer.parseInt(time.group(1));
    boolean isAfternoon = time.group(3).equalsIgnoreCase("pm");
    if (hour > (isAfternoon ? 23 : 12)) {
      throw RefusedException.invalid(
          "In 'scheduleTime', %d %s is not an hour of the day.".formatted(hour, time.group(3)));
    }
    LocalTime wall =
        LocalTime.of(hour % 12 + (isAfternoon ? 12 : 0), Integer.parseInt(time.group(2)));
    return new Timing(
        null,
        isRecurring() ? form.text("period") : null,
        zone.getId(),
        date(zone).atTime(wall).atZone(zone).toInstant().toEpochMilli(),
        end());
  }

  /** Azkaban treats any value other than "on" as a single run. Here an unknown value is refused. */
  private boolean isRecurring() {
    String word = form.optional("is_recurring").orElse("off").strip().toLowerCase(Locale.ROOT);
    if (!List.of("on", "true", "off", "false").contains(word)) {
      throw RefusedException.invalid("The parameter 'is_recurring' must be on or off.");
    }
    return word.equals("on") || word.equals("true");
  }

  /**
   * Azkaban's own page sends the server's zone as an abbreviation such as PDT, which is ambiguous.
   * An abbreviation is therefore replaced by the 'timezone' parameter or the server's zone.
   */
  private ZoneId zone(String name) {
    return name.equalsIgnoreCase("UTC") || name.contains("/")
        ? Times.zone("scheduleTime", name.contains("/") ? name : "UTC")
        : form.optional("timezone")
            .map(other -> Times.zone("timezone", other))
            .orElse(clock.getZone());
  }

  private LocalDate date(ZoneId zone) {
    try {
      return form.optional("scheduleDate")
          .map(
              text ->
                  LocalDate.parse(
                      text.strip(),
                      DateTimeFormatter.ofPattern("M/d/uuuu", Locale.ROOT)
                          .withResolverStyle(ResolverStyle.STRICT)))
          .filter(date -> date.getYear() > 1970 && date.getYear() < 2200)
          .or(
              () ->
                  form.optional("scheduleDate").isEmpty()
                      ? Optional.of(LocalDate.now(clock.withZone(zone)))
                      : Optional.empty())
          .orElseThrow(() -> new DateTimeException("out of range"));
    } catch (DateTimeException e) {
      throw RefusedException.invalid(
          "The parameter 'scheduleDate' must be a date such as 07/22/2040.");
    }
  }

  private long end() {
    return form.optional("endSchedTime").isPresent() ? form.number("endSchedTime") : -1;
  }
}
