package dev.headway.jobtracker.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An attempt on a {@link FakeWorker}. It prints and exits when the test says so. */
public final class FakeProcess {
  private static final int LINES_IN_A_CHUNK = 2;

  private final AttemptId id;
  private final Action.@Nullable Launch launch;
  private final List<String> lines = new ArrayList<>();
  private LogPosition stored = LogPosition.START;
  private boolean killing;

  public final FakeTaskChannel channel = new FakeTaskChannel();
  private @Nullable Outcome outcome;

  /** With a null launch, this represents an attempt that was killed before it could start. */
  FakeProcess(AttemptId id, Action.@Nullable Launch launch) {
    this.id = id;
    this.launch = launch;
    this.outcome = launch == null ? Outcome.killed("It was killed before it started.") : null;
  }

  public AttemptId id() {
    return id;
  }

  public Action.Launch launch() {
    return requireNonNull(launch);
  }

  public Optional<Outcome> outcome() {
    return Optional.ofNullable(outcome);
  }

  public boolean isKilling() {
    return killing;
  }

  public String log() {
    return String.join("", lines);
  }

  public void print(String line) {
    lines.add(line + "\n");
  }

  public void exit(Outcome how) {
    outcome = how;
  }

  void kill() {
    killing = true;
  }

  void continueLogAt(LogPosition position) {
    stored = position;
  }

  AttemptReport report() {
    int from = (int) stored.source();
    int to = Math.min(lines.size(), from + LINES_IN_A_CHUNK);
    String text = String.join("", lines.subList(from, to));
    LogChunk chunk =
        new LogChunk(
            stored, new LogPosition(to, stored.length() + text.getBytes(UTF_8).length), text);
    AttemptReport.Phase alive = killing ? AttemptReport.Phase.KILLING : AttemptReport.Phase.RUNNING;
    return new AttemptReport(
        id,
        outcome == null ? alive : AttemptReport.Phase.ENDED,
        chunk,
        to == lines.size() ? outcome : null,
        channel.details(),
        channel.signals(),
        null,
        null);
  }
}
