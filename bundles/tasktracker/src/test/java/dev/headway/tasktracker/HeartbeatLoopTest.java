package dev.headway.tasktracker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.Folders;
import dev.headway.core.Settings;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.core.worker.Outcome;
import dev.headway.tasktracker.attempt.Workshop;
import dev.headway.tasktracker.identity.Identity;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.AttemptOutput;
import dev.headway.tasktracker.launch.Ending;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.Limits;
import dev.headway.tasktracker.process.OutputFile;
import dev.headway.tasktracker.types.JobTypes;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worker, on a launcher that has no processes and one ended attempt to adopt. */
class HeartbeatLoopTest {
  private static final AttemptId ATTEMPT = AttemptId.parse("1-1000_1_0_0").orElseThrow();

  @TempDir Path home;

  private final List<AttemptReport> reports = new ArrayList<>();
  private boolean stopsWhileReading;

  @Test
  void aLogThatAStopKeepsFromBeingReadIsLeftToTheNextWorker() throws IOException {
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

  private AttemptFiles files() {
    return new AttemptFiles(home, home, ATTEMPT);
  }

  /** On this thread, until its first heartbeat at the latest. */
  @SuppressWarnings("FutureReturnValueIgnored") // The proxy hands it to the worker.
  private void runWorker(boolean isStoppedWhileReading) throws IOException {
    Settings settings = new Settings(home, home, false, Clock.systemUTC(), Map.of());
    Workshop workshop =
        new Workshop(
            null,
            null,
            null,
            null,
            launcher(),
            null,
            new JobTypes(null),
            null,
            null,
            settings,
            Limits.of(settings),
            null,
            Runnable::run);
    InterTrackerProtocol tracker =
        fake(
            InterTrackerProtocol.class,
            Map.of(
                "heartbeat",
                arguments -> {
                  reports.addAll(((Heartbeat) arguments[0]).attempts());
                  Thread.currentThread().interrupt();
                  return new CompletableFuture<>();
                }));
    stopsWhileReading = false;
    try (Identity identity = Identity.take(home, "boot", settings, Folders::erase)) {
      HeartbeatLoop loop =
          new HeartbeatLoop(
              tracker,
              identity,
              1,
              workshop,
              new Machine(settings, home),
              new SiteBundles(settings, tracker::openArchive, Runnable::run));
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
                "adopt", any -> new Ending.Exited(0, Optional.empty(), true),
                "hasStarted", any -> false,
                "close", any -> null));
    return fake(
        Launcher.class,
        Map.of(
            "confinement", any -> Confinement.OFF,
            "takeAdoptable", any -> Set.of(files()),
            "recordOf", any -> Optional.empty(),
            "output", any -> output,
            "attach", any -> handle));
  }

  /** The answers are by the names of its methods. */
  private static <T> T fake(Class<T> type, Map<String, Function<Object[], Object>> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.get(method.getName()).apply(arguments)));
  }
}
