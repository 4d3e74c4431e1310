package dev.headway.run.durability;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.headway.run.harness.FakeTime;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The test's own server sees another wall clock, through libfaketime. Its monotonic clock is real.
 */
@Thorough
class ClockIT {
  @TempDir Path folder;
  private Server server;

  @BeforeEach
  void prepare() throws IOException {
    server = new Server(folder.resolve("server"));
    setClock("+0");
    FakeTime.variables(folder.resolve("offset")).forEach(server::withVariable);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void setClock(String offset) throws IOException {
    FakeTime.set(folder.resolve("offset"), offset);
  }

  private void start(String patience) throws IOException {
    server
        .withSettings(
            "headway.clock.patience=" + patience,
            "headway.keep.history=5d",
            "headway.keep.logs=5d",
            "headway.keep.sweep=100ms")
        .start();
  }

  private void awaitLog(String text) {
    Await.await().until(() -> server.process().errors().contains(text));
  }

  /** Waits until a tick at the real current time has started a run. */
  private static void awaitTick(Rest admin, String schedule) {
    Instant from = Instant.now();
    Await.await()
        .until(
            () ->
                admin.get(schedule + "/ticks").json().getAsJsonArray("items").asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(tick -> tick.get("state").getAsString().equals("STARTED"))
                    .map(tick -> Instant.parse(tick.get("time").getAsString()))
                    .anyMatch(time -> time.isAfter(from) && time.isBefore(Instant.now())));
  }

  @Test
  void aClockThatIsElevenDaysAheadKillsDeletesAndSilencesNothing() throws Exception {
    start("5m");
    Rest admin = server.rest();
    String script = "while [ -d %1$s ] && [ ! -e %1$s/go ]; do sleep 0.1; done".formatted(folder);
    String project =
        admin.newProject(
            new ProjectFiles()
                .job("quick", "echo hello")
                .job("ticking", "true")
                .job("slow", script));
    String ended = admin.submit(project, "quick", "{}");
    admin.awaitStatus(ended, "SUCCEEDED");
    String running = admin.submit(project, "slow", "{}");
    admin.awaitStatus(running, "RUNNING");
    String schedule = "/projects/" + project + "/flows/ticking/schedules/default";
    // A minute of ticks would queue behind a run that catches up, and on a busy machine hold up the
    // rest.
    admin.put(schedule, "{'cron': '* * * * * ?', 'missed': 'NONE'}");

    setClock("+11d");
    awaitLog("clock has jumped 264h ahead");
    assertThat(admin.get("/overview").body()).contains("clock has jumped");
    assertThat(Http.json(server.http().get("/status")).has("clock")).isTrue();
    awaitTick(admin, schedule);

    // A server that starts during the jump reads the last known time from its home.
    server.crash();
    start("2s");
    admin = server.rest();
    awaitLog("clock has jumped 264h ahead");
    awaitLog("followed the machine's clock 264h ahead");
    String later = admin.submit(project, "quick", "{}");
    admin.awaitStatus(later, "SUCCEEDED");

    setClock("+0");
    awaitLog("followed the machine's clock 264h back");
    awaitTick(admin, schedule);
    assertThat(admin.get(ended + "/jobs/quick/log").body()).contains("hello");
    Files.createFile(folder.resolve("go"));
    admin.awaitStatus(running, "SUCCEEDED");
  }
}
