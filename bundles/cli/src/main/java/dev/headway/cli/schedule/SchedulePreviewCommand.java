package dev.headway.cli.schedule;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.time.ZoneId;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway schedule preview}. */
@Command(
    name = "preview",
    header = "Print the next times of a cron expression. It needs no server.",
    sortOptions = false,
    footer = {
      "",
      "Example:",
      "  headway schedule preview '30 2 * * *' --zone America/New_York --from 2026-03-07T00:00"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SchedulePreviewCommand extends ContextCommand {

  @Parameters(paramLabel = "CRON", description = "Five fields, or Quartz's six or seven.")
  String cron;

  @Option(names = "--zone", paramLabel = "ZONE", description = "Default: this machine's")
  String zone = ZoneId.systemDefault().getId();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "List the times from this date or time in the zone, inclusive. Default: now")
  @Nullable String from;

  @Option(names = "--count", paramLabel = "N", description = "Default: 10")
  int count = 10;

  @Mixin CommonOptions common;

  @Override
  public Integer call() {
    if (count < 1) {
      throw RefusedException.invalid("--count must be at least 1.");
    }
    ZoneId zoneId = Times.zone("--zone", zone);
    Timetable.Reader reader = context().service(Timetable.Reader.class);
    reader.check(cron);
    Timetable timetable = reader.read(new Timing(cron, null, zoneId.getId(), -1, -1));
    OptionalLong next =
        timetable.after(
            (from == null ? System.currentTimeMillis() : Times.parse("--from", from, zoneId)) - 1);
    if (next.isEmpty()) {
      throw RefusedException.invalid("This 'cron' never fires from then on.");
    }
    for (int left = count; left > 0 && next.isPresent(); left--) {
      out().println(Times.format(next.getAsLong(), zoneId));
      next = timetable.after(next.getAsLong());
    }
    return ExitCode.OK;
  }
}
