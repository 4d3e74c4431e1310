package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.cli.FakeAzkaban.FakeSchedule;
import dev.headway.cli.FakeAzkaban.Release;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.SharedInProcessServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Imports the timing and the options of schedules. */
@ExtendWith(SharedInProcessServer.class)
class ImportSchedulesIT {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final ProjectFiles PROJECT =
      ProjectFiles.of(
              "f.job", "type=noop\ndependencies=a,inner,whole\nfailure.emails=flow@example.org")
          .file("a.job", "type=noop")
          .file("inner.job", "type=flow\nflow.name=b")
          .file("whole.job", "type=flow\nflow.name=b")
          .file("b.job", "type=noop");

  /** Half a day away from now, so that no due time passes during a test. */
  private final ZonedDateTime anchor =
      ZonedDateTime.now(UTC).truncatedTo(ChronoUnit.HOURS).plusHours(12);

  private FakeAzkaban azkaban;

  @TempDir Path folder;
  private Rest admin;
  private InProcessCli cli;

  @BeforeEach
  void connect(InProcessServer server) throws Exception {
    admin = server.rest();
    cli = new InProcessCli(folder, server.clientVariables());
  }

  private void start(Release release, ZoneId zone) throws IOException {
    azkaban = new FakeAzkaban(release, zone.getId());
    azkaban.upload(PROJECT, "f");
  }

  @AfterEach
  void stop() {
    azkaban.close();
  }

  private String path() {
    return "/projects/" + azkaban.project + "/flows/f/schedules/default";
  }

  private JsonObject setting() throws Exception {
    return admin.get(path()).json().getAsJsonObject("setting");
  }

  private boolean isCopied() throws Exception {
    return admin.send("GET", path(), "").status() == 200;
  }

  /**
   * A daily cron schedule in UTC that was made a month ago, and has run for the given number of
   * days.
   */
  private FakeSchedule dailyCron(int daysRun) {
    FakeSchedule schedule = azkaban.schedule("f", anchor.minusDays(30), anchor);
    schedule.cron = "0 0 %d ? * *".formatted(anchor.getHour());
    schedule.ranAt(Stream.iterate(anchor.minusDays(30), day -> day.plusDays(1)).limit(daysRun));
    return schedule;
  }

  /** A period schedule that has run ever since its first time. */
  private FakeSchedule period(ZonedDateTime first, String text, Period step) {
    FakeSchedule schedule =
        azkaban.schedule(
            "f",
            first,
            Stream.iterate(first, time -> time.plus(step))
                .filter(time -> time.toInstant().isAfter(Instant.now()))
                .findFirst()
                .orElseThrow());
    schedule.period = text;
    schedule.ranAt(Stream.iterate(first, time -> time.plus(step)));
    return schedule;
  }

  /**
   * Returns noon in UTC, five days before the given number of Berlin's past changes of the clocks.
   */
  private static ZonedDateTime beforeClockChanges(int changes) {
    Instant time = Instant.now().minus(Duration.ofDays(3));
    for (int count = 0; count < changes; count++) {
      time = BERLIN.getRules().previousTransition(time).getInstant();
    }
    return time.atZone(UTC).minusDays(5).with(LocalTime.NOON);
  }

  @ParameterizedTest
  @EnumSource
  void aLiveScheduleIsCopiedWithANoteOnWhatAzkabanDoesNotTell(Release release) throws Exception {
    start(release, UTC);
    dailyCron(30);

    InProcessCli.Result result = azkaban.importInto(cli);

    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(result.out())
        .contains(
            "NOTE: Azkaban does not tell whether the schedule of f is active, or when it ends. It ran at its last due time");
    assertThat(admin.post(path() + "/resume", "").text("nextTime"))
        .isEqualTo(anchor.toInstant().toString());
  }

  @ParameterizedTest
  @EnumSource
  void anEndedScheduleStaysEndedAlthoughItHasANextTime(Release release) throws Exception {
    start(release, UTC);
    dailyCron(29).ran("somebody", anchor.minusDays(1).toInstant(), Duration.ofSeconds(1));

    assertThat(azkaban.importInto(cli).out())
        .contains("PROBLEM: Could not copy the schedule of f. It did not run at its last due time");
    assertThat(isCopied()).isFalse();
    assertThat(azkaban.importInto(cli, "--include-idle").exitCode()).isZero();
    assertThat(isCopied()).isTrue();
  }

  @Test
  void aRunThatWasSkippedForALongerOneIsNoSignOfAnEnd() throws Exception {
    start(Release.V4, UTC);
    dailyCron(28).ran("admin", anchor.minusDays(2).toInstant(), Duration.ofHours(30));

    assertThat(azkaban.importInto(cli).out())
        .contains("The flow was still running at its last due time", "0 problems");
  }

  @Test
  void aOneOffScheduleIsCopiedOnlyBeforeItsTime() throws Exception {
    start(Release.V4, BERLIN);
    azkaban.schedule("f", anchor.minusDays(1), anchor.minusDays(1));
    assertThat(azkaban.importInto(cli).out()).contains("PROBLEM", "no next time");

    azkaban.schedule(
        "f", anchor.plusDays(7).with(LocalTime.NOON), anchor.plusDays(7).with(LocalTime.NOON));
    assertThat(azkaban.importInto(cli).exitCode()).isZero();
    assertThat(admin.post(path() + "/resume", "").text("nextTime"))
        .isEqualTo(anchor.plusDays(7).with(LocalTime.NOON).toInstant().toString());
  }

  @ParameterizedTest
  @CsvSource({"UTC, 1", "UTC, 2", "Europe/Berlin, 1", "Europe/Berlin, 2"})
  void theZoneOfAPeriodIsReadFromItsNextTimeOrItsRuns(ZoneId zone, int changes) throws Exception {
    start(Release.V4, BERLIN);
    FakeSchedule schedule =
        period(beforeClockChanges(changes).withZoneSameInstant(zone), "1 day(s)", Period.ofDays(1));

    InProcessCli.Result result = azkaban.importInto(cli);

    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(setting().get("zone").getAsString()).isEqualTo(zone.getId());
    assertThat(Instant.parse(setting().get("start").getAsString())).isEqualTo(schedule.first);
  }

  @Test
  void aPeriodWhoseZoneNothingShowsIsAProblemAndACorrectionIsKept() throws Exception {
    start(Release.V4, BERLIN);
    period(anchor.plusDays(1).with(LocalTime.NOON), "1 week(s)", Period.ofWeeks(1));

    assertThat(azkaban.importInto(cli).out())
        .contains("PROBLEM: The schedule of f gets the zone Europe/Berlin, which may be wrong.");

    admin.put(path(), "{'period': '1w', 'start': '2090-01-01', 'zone': 'UTC'}");
    azkaban.importInto(cli);
    assertThat(setting().get("zone").getAsString()).isEqualTo("UTC");
  }

  @Test
  void aMonthlyPeriodThatHasDriftedIsAProblemAndDoesNotRunTwice() throws Exception {
    start(Release.V4, UTC);
    FakeSchedule schedule =
        period(ZonedDateTime.parse("2025-01-31T12:00Z"), "1 month(s)", Period.ofMonths(1));

    InProcessCli.Result result = azkaban.importInto(cli);

    assertThat(result.out())
        .contains(
            "PROBLEM: The schedule of f has moved away from its start, 2025-01-31 12:00:00.",
            "-28 12:00:00 in Azkaban");
    assertThat(Instant.parse(setting().get("start").getAsString())).isEqualTo(schedule.next);
  }

  @Test
  void aCronScheduleWithAnotherNextTimeIsAProblem() throws Exception {
    start(Release.V4, UTC);
    azkaban.schedule("f", anchor, ZonedDateTime.parse("2090-01-01T05:00Z")).cron =
        "0 0 4 1 1 ? 2090";

    assertThat(azkaban.importInto(cli).out())
        .contains(
            "PROBLEM: The schedule of f will run at other times. Its next time is 2090-01-01 05:00:00 in Azkaban, but 2090-01-01 04:00:00");
  }

  @Test
  void aCronExpressionWithTwoReadingsIsRefused() throws Exception {
    start(Release.V4, UTC);
    azkaban.schedule("f", anchor, ZonedDateTime.parse("2090-01-01T03:00Z")).cron =
        "0 0 3 1 JAN/3 ? 2090";

    assertThat(azkaban.importInto(cli).out())
        .contains("PROBLEM: Could not copy the schedule of f", "on JAN,", "on JAN,APR,JUL,OCT.");
    assertThat(isCopied()).isFalse();
  }

  @Test
  void aWrongZoneShiftsNothing() throws Exception {
    start(Release.V4, UTC);
    dailyCron(30);

    assertThat(azkaban.importInto(cli, "--zone", "Asia/Tokyo").out())
        .contains("PROBLEM: Azkaban's time zone is UTC, so --zone Asia/Tokyo is ignored.");
    assertThat(setting().get("zone").getAsString()).isEqualTo("UTC");
  }

  @Test
  void anAbbreviatedZoneMustBeGivenAndIsChecked() throws Exception {
    start(Release.V3_30, ZoneId.of("Asia/Shanghai"));
    azkaban.shownZone = "CST";
    period(anchor.minusDays(3), "1 day(s)", Period.ofDays(1));

    assertThat(azkaban.importInto(cli).errors())
        .contains("'CST', which does not identify one zone");
    assertThat(azkaban.importInto(cli, "--zone", "America/Chicago").out())
        .contains("PROBLEM", "Azkaban is in another zone");
    assertThat(isCopied()).isFalse();
    assertThat(azkaban.importInto(cli, "--zone", "Asia/Shanghai").exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      V3_30 | ['a', 'whole', 'gone', {'id': 'inner', 'children': ['b']}]
      V4    | [{'name': 'a', 'children': null, 'embeddedFlow': false}, {'name': 'whole', 'children': [], 'embeddedFlow': false}, {'name': 'gone'}, {'name': 'inner', 'embeddedFlow': true, 'children': [{'name': 'b'}]}]
      """)
  void disabledJobsAreReadInEitherForm(Release release, String disabled) throws Exception {
    start(release, UTC);
    dailyCron(30).options = "{'disabledJobs': " + disabled + "}";

    assertThat(azkaban.importInto(cli).out())
        .contains(
            "NOTE: The schedule of f disables 'gone', which is not in the flow.", "0 problems");
    assertThat(setting().getAsJsonObject("options").get("disabled"))
        .isEqualTo(JsonParser.parseString("['a', 'whole', 'inner:b']"));
  }

  @ParameterizedTest
  @EnumSource
  void optionsWithoutTheirFlagsDoNotBecomeOverrides(Release release) throws Exception {
    start(release, UTC);
    dailyCron(30).options =
        "{'failureAction': 'FINISH_ALL_POSSIBLE', 'failureEmails': ['flow@example.org', 'ann@example.org'], 'notifyOnLastFailure': true, 'mailCreator': 'fancy'}";

    assertThat(azkaban.importInto(cli).out())
        .contains(
            "NOTE: The schedule of f has the failureEmails ann@example.org without their override flag",
            "NOTE: The schedule of f has notifyFailureLast",
            "PROBLEM: The schedule of f has the option mailCreator");
    JsonObject options = setting().getAsJsonObject("options");
    assertThat(options.keySet()).doesNotContain("failureAction", "failureEmails");
    assertThat(options.get("defaultFailureAction").getAsString()).isEqualTo("FINISH_ALL_POSSIBLE");
  }

  @Test
  void overridesParametersAndTheSlaAreCopied() throws Exception {
    start(Release.V4, UTC);
    FakeSchedule schedule = dailyCron(30);
    schedule.options =
        """
        {'failureAction': 'CANCEL_ALL', 'failureActionOverridden': true, 'failureEmails': ['ann@example.org'],
         'failureEmailsOverridden': true, 'notifyOnFirstFailure': false, 'concurrentOption': 'pipeline', 'pipelineLevel': 2,
         'flowParameters': {'day': '1'}, 'runtimeProperties': {'ROOT': {'mode': 'full'}, 'inner:b': {'k': 'v'}}}
        """;
    schedule.sla =
        "{'slaEmails': ['sla@example.org'], 'settings': [{'id': '', 'rule': 'SUCCEED', 'duration': '90m', 'actions': ['KILL']}, {'id': 'a', 'rule': 'FINISH', 'duration': '5m', 'actions': ['EMAIL']}]}";

    assertThat(azkaban.importInto(cli).out())
        .contains("also gets the flow's own failureEmails, flow@example.org", "0 problems");

    assertThat(setting().get("options"))
        .isEqualTo(
            JsonParser.parseString(
                """
        {'parameters': {'day': '1', 'mode': 'full'}, 'nodeProperties': {'inner:b': {'k': 'v'}}, 'disabled': [],
         'failureAction': 'CANCEL_ALL', 'concurrency': 'PIPELINE', 'pipelineLevel': 2,
         'failureEmails': ['ann@example.org', 'flow@example.org'], 'mailOnFirstFailure': false, 'slaEmails': ['sla@example.org'],
         'slas': [{'within': '1h30m', 'needsSuccess': true, 'alerts': false, 'kills': true},
                  {'job': 'a', 'within': '5m', 'needsSuccess': false, 'alerts': true, 'kills': false}]}
        """));
  }
}
