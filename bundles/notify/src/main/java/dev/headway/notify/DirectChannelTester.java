package dev.headway.notify;

import dev.headway.core.Times;
import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.alert.ChannelTester;
import dev.headway.internal.alert.FailureNotices;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Sends test notices through the same channels as real ones. */
record DirectChannelTester(Channels channels, FailureNotices notices, Clock clock)
    implements ChannelTester {

  @Override
  public List<Result> testSite(String user, List<String> addresses) {
    RunReport report = report(user, "headway", "test");
    List<Notice.RunUpdate> all = new ArrayList<>(notices.ofSite(-1, report));
    if (!addresses.isEmpty()) {
      all.add(0, new Notice.RunUpdate(-1, Notifier.MAIL, String.join(",", addresses), report));
    }
    return send(all);
  }

  @Override
  public List<Result> testFlow(String user, Project project, String flow) {
    List<Result> unresolved = new ArrayList<>();
    List<Result> sent =
        send(
            notices.ofFlow(
                project,
                RunOptions.DEFAULT,
                Occasion.manual(clock.millis(), clock.getZone()).properties(),
                Sla.NONE,
                report(user, project.name(), flow),
                why -> unresolved.add(new Result("unknown", "none", false, why))));
    return Stream.concat(sent.stream(), unresolved.stream()).toList();
  }

  /**
   * The time makes each test differ from the last, which a receiver might otherwise merge with it.
   */
  private RunReport report(String user, String project, String flow) {
    return new RunReport(
        -1,
        project,
        flow,
        user,
        Status.READY,
        "%s sent it at %s, and nothing has failed."
            .formatted(user, Times.format(clock.millis(), clock.getZone())),
        -1,
        -1,
        List.of(),
        -1,
        "This is a test");
  }

  /** Sends in parallel, so that several receivers that do not answer take only one timeout. */
  private List<Result> send(List<Notice.RunUpdate> updates) {
    List<CompletableFuture<Result>> pending =
        updates.stream()
            .map(
                update ->
                    CompletableFuture.supplyAsync(
                        () -> send(update), task -> new Thread(task, "notify-test").start()))
            .toList();
    return pending.stream().map(CompletableFuture::join).toList();
  }

  private Result send(Notice.RunUpdate update) {
    try {
      return new Result(update.channel(), update.receiver(), true, channels.sendReport(update));
    } catch (UndeliverableException e) {
      return new Result(update.channel(), update.receiver(), false, String.valueOf(e.getMessage()));
    } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
      return new Result(update.channel(), update.receiver(), false, OutboxDispatcher.describe(e));
    }
  }
}
