package dev.headway.web.rest;

import static java.util.Objects.requireNonNull;

import dev.headway.api.json.Description;
import dev.headway.api.json.Json;
import dev.headway.api.json.None;
import dev.headway.api.run.LogPiece;
import dev.headway.application.LogService;
import dev.headway.application.RunEventQueue;
import dev.headway.application.RunService;
import dev.headway.auth.access.Caller;
import dev.headway.core.run.Status;
import dev.headway.http.EventStream;
import dev.headway.internal.log.LogPage;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunEvent;
import dev.headway.web.rest.route.Invocation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends a log as it grows. Run events only trigger a read. The text always comes from the store, so
 * none is lost or sent twice.
 */
final class LogFeed implements EventStream.Source {
  private static final int CHUNK_BYTES = 128 * 1024;
  private static final Pattern POSITION = Pattern.compile("(\\d{1,9}):(\\d{1,18})");

  record LogEnd(
      @Description("The status of the job, or of the run for the run's own log.") Status status) {}

  /** The state of the job whose log is followed, or of the run for the run's own log. */
  private record SourceState(Status status, int attempt, boolean isOver) {}

  private final RunService runs;
  private final LogService logs;
  private final Invocation invocation;
  private final Optional<String> job;
  private final OptionalInt task;
  private final boolean sendsChanges;
  private final boolean followsRetries;
  private int attempt;
  private long offset;
  private @Nullable RunEventQueue eventQueue;
  private @Nullable SourceState state;

  /** Throws at once if the run or the job does not exist, or the caller may not read it. */
  LogFeed(
      RunService runs,
      LogService logs,
      Invocation invocation,
      Optional<Integer> only,
      long offset,
      boolean sendsChanges) {
    this.runs = runs;
    this.logs = logs;
    this.invocation = invocation;
    this.job = invocation.path().optional("job");
    this.task =
        invocation.path().has("task")
            ? OptionalInt.of(invocation.path().count("task"))
            : OptionalInt.empty();
    this.sendsChanges = sendsChanges;
    this.followsRetries = only.isEmpty();
    int latest = readState().attempt();
    Optional<Matcher> resumed =
        invocation
            .exchange()
            .header("Last-Event-ID")
            .map(POSITION::matcher)
            .filter(Matcher::matches);
    this.attempt = resumed.map(id -> Integer.parseInt(id.group(1))).or(() -> only).orElse(latest);
    this.offset = resumed.map(id -> Long.parseLong(id.group(2))).orElse(offset);
  }

  @Override
  public void open(Runnable onChange) {
    eventQueue = runs.watch(Optional.of(invocation.run()), onChange);
  }

  @Override
  public EventStream.State sendTo(EventStream stream) {
    Caller reader = invocation.currentCaller().get();
    boolean hasChanged = false;
    boolean hasNews = false;
    RunEventQueue changes = requireNonNull(eventQueue);
    do {
      List<RunEvent> events = changes.next(() -> reader);
      hasChanged |= events.stream().anyMatch(this::changesState);
      hasNews |=
          events.stream()
              .anyMatch(
                  event ->
                      event instanceof RunEvent.RunChanged
                          || event instanceof RunEvent.JobChanged
                          || event instanceof RunEvent.TaskEnded);
    } while (changes.hasMore());
    if (sendsChanges && hasNews) {
      stream.send("change", Optional.empty(), Json.write(new None()));
    }
    // Read the state before the log, so that the end event is sent only after all the text.
    if (state == null || hasChanged) {
      state = readState();
    }
    LogPage page = read(reader);
    if (page.length() > 0) {
      offset = page.offset() + page.length();
      stream.send(
          "log",
          Optional.of(attempt + ":" + offset),
          Json.write(new LogPiece(attempt, page.offset(), page.text())));
      return EventStream.State.MORE;
    }
    if (followsRetries && attempt < state.attempt()) {
      attempt++;
      offset = 0;
      return EventStream.State.MORE;
    }
    if (state.isOver() || (task.isEmpty() && attempt < state.attempt())) {
      stream.send("end", Optional.empty(), Json.write(new LogEnd(state.status())));
      return EventStream.State.END;
    }
    return EventStream.State.NONE_YET;
  }

  @Override
  public void close() {
    if (eventQueue != null) {
      eventQueue.close();
    }
  }

  private LogPage read(Caller reader) {
    return logs.page(
        reader,
        new LogService.LogId(invocation.run(), job, task, OptionalInt.of(attempt)),
        offset,
        CHUNK_BYTES);
  }

  private boolean changesState(RunEvent event) {
    return event instanceof RunEvent.RunChanged
        || (event instanceof RunEvent.JobChanged change
            && job.equals(Optional.of(change.nestedId())));
  }

  private SourceState readState() {
    if (job.isEmpty()) {
      Status status = runs.summary(invocation.caller(), invocation.run()).run().status();
      return new SourceState(status, 0, status.isFinal());
    }
    RunService.RunDetails run = runs.get(invocation.caller(), invocation.run());
    NodeView node = run.node(job.get());
    // A job inside a flow that was skipped never ends by itself.
    return new SourceState(
        node.status(),
        node.attempt(),
        node.status().isFinal() || run.view().summary().status().isFinal());
  }
}
