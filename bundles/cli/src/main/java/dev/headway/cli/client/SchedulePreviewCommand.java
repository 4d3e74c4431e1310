package dev.headway.cli.client;

import dev.headway.cli.host.Framework;
import dev.headway.cli.options.CommonOptions;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.trigger.Timetable;
import dev.headway.core.trigger.Timing;
import java.time.ZoneId;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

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
final class SchedulePreviewCommand implements Callable<Integer> {
  private final Framework framework;

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "CRON", description = "Five fields, or Quartz's six or seven.")
  String cron;

  @Option(names = "--zone", paramLabel = "ZONE", description = "Default: this machine's")
  String zone = ZoneId.systemDefault().getId();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "A date or a time in the zone, which itself counts. Default: now")
  @Nullable String from;

  @Option(names = "--count", paramLabel = "N", description = "Default: 10")
  int count = 10;

  @Mixin CommonOptions common;

  SchedulePreviewCommand(Framework framework) {
    this.framework = framework;
  }

  @Override
  public Integer call() {
    if (count < 1) {
      throw RefusedException.invalid("--count must be at least 1.");
    }
    ZoneId place = Times.zone("--zone", zone);
    Timetable.Reader reader = framework.service(Timetable.Reader.class);
    reader.check(cron);
    Timetable timetable = reader.read(new Timing(cron, null, place.getId(), -1, -1));
    OptionalLong next =
        timetable.after(
            (from == null ? System.currentTimeMillis() : Times.parse("--from", from, place)) - 1);
    if (next.isEmpty()) {
      throw RefusedException.invalid("This 'cron' never fires from then on.");
    }
    for (int left = count; left > 0 && next.isPresent(); left--) {
      spec.commandLine().getOut().println(Times.format(next.getAsLong(), place));
      next = timetable.after(next.getAsLong());
    }
    return ExitCode.OK;
  }
}
