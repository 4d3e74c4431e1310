package dev.headway.tasktracker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.Settings;
import dev.headway.core.worker.Confinement;
import dev.headway.internal.io.Folders;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtypes.yarn.YarnApplications;
import dev.headway.tasktracker.attempt.WorkerContext;
import dev.headway.tasktracker.identity.WorkerIdentityManager;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptLimits;
import dev.headway.tasktracker.launch.AttemptOutput;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.Termination;
import dev.headway.tasktracker.process.OutputFile;
import dev.headway.tasktracker.types.JobTypeRegistry;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the heartbeat loop with a fake launcher, which starts no processes and has one ended
 * attempt to adopt.
 */
class HeartbeatLoopTest {
  private static final AttemptId ATTEMPT = AttemptId.parse("1-1000_1_0_0").orElseThrow();

  @TempDir Path home;

  private final List<AttemptReport> reports = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();
  private final Queue<List<Action>> replies = new ArrayDeque<>();
  private boolean stopsWhileReading;

  @Test
  void aLogWhoseReadIsInterruptedIsLeftToTheNextWorker() throws IOException {
    Files.writeString(files().output(), "one\ntwo\n");

    runWorker(true);
    assertThat(reports).isEmpty();

    runWorker(false);
    assertThat(reports)
        .singleElement()
        .satisfies(
            report -> {
              assertThat(report.outcome().kind()).isEqualTo(Outcome.Kind.SUCCEEDED);
              assertThat(report.log().text()).containsSubsequence("INFO - one", "INFO - two");
            });
  }

  @Test
  void anUnknownActionIsReportedAndTheOthersAreCarriedOut() throws IOException {
    replies.add(List.of(new Action.Unknown("Dance"), new Action.Release(ATTEMPT)));

    runWorker(false);

    assertThat(refusals)
        .containsExactly(null, "must be upgraded, since it does not have the action Dance");
    assertThat(reports).as("released before the second heartbeat").hasSize(1);
  }

  @Test
  void aLogThatIsStoredWithItsClosingLinesGetsNoMoreFromARestartedWorker() throws IOException {
    Files.writeString(files().output(), "one\n");
    runWorker(false);
    LogPosition end = reports.get(0).log().to();
    replies.add(List.of(new Action.ContinueLog(ATTEMPT, end)));

    runWorker(false);

    AttemptReport last = reports.get(reports.size() - 1);
    assertThat(last.log()).isEqualTo(LogChunk.emptyAt(end));
    assertThat(last.outcome().kind()).isEqualTo(Outcome.Kind.SUCCEEDED);
  }

  private AttemptFiles files() {
    return new AttemptFiles(home, home, ATTEMPT);
  }

  /** Runs the heartbeat loop on this thread, until there are no more replies. */
  @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns the future to the worker.
  private void runWorker(boolean isStoppedWhileReading) throws IOException {
    Settings settings = new Settings(home, home, false, Clock.systemUTC(), Map.of());
    WorkerContext worker =
        new WorkerContext(
            null,
            null,
            null,
            null,
            null,
            launcher(),
            null,
            null,
            new JobTypeRegistry(null, type -> true),
            null,
            null,
            null,
            new YarnApplications(null),
            null,
            null,
            settings,
            AttemptLimits.of(settings),
            null,
            Runnable::run);
    InterTrackerProtocol tracker =
        fake(
            InterTrackerProtocol.class,
            Map.of(
                "heartbeat",
                arguments -> {
                  Heartbeat heartbeat = (Heartbeat) arguments[0];
                  reports.addAll(heartbeat.attempts());
                  refusals.add(heartbeat.resources().refusal());
                  if (!replies.isEmpty()) {
                    return CompletableFuture.completedFuture(
                        new HeartbeatReply(1, heartbeat.sequence(), replies.remove()));
                  }
                  Thread.currentThread().interrupt();
                  return new CompletableFuture<>();
                }));
    stopsWhileReading = false;
    try (WorkerIdentityManager identity =
        WorkerIdentityManager.acquire(home, "boot", settings, Folders::deleteRecursively)) {
      HeartbeatLoop loop =
          new HeartbeatLoop(
              tracker,
              identity,
              1,
              worker,
              new MachineMonitor(settings, home, false),
              new ClusterBundleFetcher(settings, tracker::openArchive, Runnable::run));
      stopsWhileReading = isStoppedWhileReading;
      loop.run();
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private Launcher launcher() {
    AttemptOutput file = new OutputFile(files().output());
    AttemptOutput output =
        new AttemptOutput() {
          @Override
          public long size() {
            return file.size();
          }

          @Override
          public byte[] read(long start, int length) throws IOException {
            if (stopsWhileReading) {
              Thread.currentThread().interrupt();
            }
            return file.read(start, length);
          }
        };
    AttemptHandle handle =
        fake(
            AttemptHandle.class,
            Map.of(
                "adopt", any -> new Termination.Exited(0, Optional.empty(), true),
                "hasStarted", any -> false,
                "close", any -> null));
    return fake(
        Launcher.class,
        Map.of(
            "confinement", any -> Confinement.OFF,
            "takeAdoptable", any -> Set.of(files()),
            "metadataOf", any -> Optional.empty(),
            "output", any -> output,
            "attach", any -> handle));
  }

  /** Creates a proxy that implements each method with the function for its name. */
  private static <T> T fake(Class<T> type, Map<String, Function<Object[], Object>> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.get(method.getName()).apply(arguments)));
  }
}
