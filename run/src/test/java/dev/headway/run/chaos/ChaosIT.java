package dev.headway.run.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SmallDisks;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Injects every kind of {@link Fault} into two servers, three workers and PostgreSQL under load.
 * The jobs write a trace of what ran. The seed fixes the faults, but not their timing.
 */
@Thorough
class ChaosIT {
  private static final int FAULTS = Integer.getInteger("headway.faults", 32);
  private static final long SEED = Long.getLong("headway.seed", 1);
  private static final List<String> JOBS = List.of("a", "b", "c", "job");

  private static final List<String> PROGRAMS =
      List.of("server1", "server2", "worker1", "worker2", "worker3");

  private record Illness(long healTime, FaultTarget.Recovery cure) {}

  private record Blow(FaultTarget victim, Fault fault) {}

  /** One start of a job, as the job recorded it. */
  private record Start(long run, String job, String request, String logicalTime) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final List<FaultTarget> targets = new ArrayList<>();
  private final Map<FaultTarget, Illness> illnesses = new HashMap<>();

  @Test
  void noRunIsLostNoJobOrTickIsRepeatedAndNothingStaysStuck() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    try (SmallDisks disks =
            new SmallDisks(
                96, PROGRAMS.stream().map(folder::resolve).map(HeadwayProcess::diskOf).toList());
        Postgres postgres = new Postgres()) {
      // libfaketime would keep a lock there, and a process that is killed while it holds that
      // leaves every later one waiting.
      disks.cover(Path.of("/dev/shm"));
      try {
        play(postgres, disks);
      } finally {
        targets.stream()
            .filter(HeadwayProcess.class::isInstance)
            .map(HeadwayProcess.class::cast)
            .forEach(HeadwayProcess::close);
      }
    }
  }

  private void play(Postgres postgres, SmallDisks disks) throws Exception {
    List<String> urls = startAll(postgres, disks);
    Rest admin =
        Await.await()
            .ignoreExceptions()
            .until(
                () ->
                    Rest.withPassword(urls.get(0), "admin", Server.PASSWORD).withNewToken("admin"),
                Objects::nonNull);
    String project = "/projects/" + admin.newProject(project());
    String schedule = project + "/flows/tick/schedules/default";
    admin.put(
        schedule,
        "{'cron': '0/2 * * ? * *', 'missed': 'ALL', 'options': {'concurrency': 'IGNORE', 'parameters': {'request': 'tick'}}}");

    Load load = new Load(urls, project + "/flows/job/runs", admin.newToken("admin"));
    try (load) {
      injectFaults();
    }

    healing().until(() -> admin.post(schedule + "/pause", "") != null);
    healing()
        .until(
            () ->
                admin
                        .get("/runs?status=PREPARING,RUNNING,PAUSED,KILLING,FAILED_FINISHING")
                        .each("id")
                        .isEmpty()
                    && all(admin, "/workers").stream()
                        .filter(
                            worker ->
                                worker.get("labels").toString().contains(HeadwayProcess.LABEL))
                        .map(worker -> worker.get("usedSlots").getAsInt())
                        .toList()
                        .equals(Collections.nCopies(5, 0)));
    judge(admin, schedule, load);
  }

  private ConditionFactory healing() {
    return Await.await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptionsMatching(any -> true)
        .conditionEvaluationListener(any -> heal());
  }

  private List<String> startAll(Postgres postgres, SmallDisks disks) throws Exception {
    String database = postgres.newDatabase();
    targets.add(new PostgresProcess(postgres));
    List<String> urls = new ArrayList<>();
    for (int number = 1; number <= 2; number++) {
      int port = Postgres.freePort();
      urls.add("http://127.0.0.1:" + port);
      targets.add(
          new HeadwayProcess(
              folder.resolve("server" + number),
              disks,
              "server",
              "--db",
              database,
              "--port",
              port,
              "--slots",
              3));
    }
    for (int number = 1; number <= 3; number++) {
      targets.add(
          new HeadwayProcess(
              folder.resolve("worker" + number),
              disks,
              "worker",
              "--tracker",
              String.join(",", urls),
              "--slots",
              4));
    }
    return urls;
  }

  /** No job has retries, so any loss shows. The last job needs a file from the first. */
  private ProjectFiles project() {
    String trace =
        "echo $RUN $JOB_NAME $REQUEST $HEADWAY_LOGICAL_TIME >> "
            + folder.resolve("trace")
            + "; echo one; ";
    return ProjectFiles.of(
            "common.properties",
            "env.RUN=${azkaban.flow.execid}\nenv.REQUEST=${request}\nrequest=none\nheadway.labels="
                + HeadwayProcess.LABEL)
        .job("a", trace + "touch file; echo two")
        .job("b", trace + "sleep 2; echo two", "dependencies=a")
        .job("c", trace + "sleep 0.3; echo two", "dependencies=a")
        .job("job", trace + "cat file && echo two", "dependencies=b,c")
        .job("tick", trace + "echo two");
  }

  /**
   * Injects each fault into each process before any is repeated. Up to two faults are active at
   * once.
   */
  private void injectFaults() throws Exception {
    Random random = new Random(SEED);
    List<Blow> blows = new ArrayList<>();
    while (blows.size() < FAULTS) {
      List<Blow> round = new ArrayList<>();
      targets.forEach(
          target -> target.faults().forEach(fault -> round.add(new Blow(target, fault))));
      Collections.shuffle(round, random);
      blows.addAll(round);
    }
    for (Blow blow : blows.subList(0, FAULTS)) {
      long earliest = System.currentTimeMillis() + 500 + random.nextInt(3000);
      while (System.currentTimeMillis() < earliest
          || illnesses.size() > 1
          || illnesses.containsKey(blow.victim())) {
        Thread.sleep(100);
        heal();
      }
      FaultTarget.Recovery cure = blow.victim().inflict(blow.fault());
      illnesses.put(
          blow.victim(),
          new Illness(
              System.currentTimeMillis() + random.nextInt(blow.fault().longestMillis), cure));
      Files.writeString(
          folder.resolve("faults"),
          LocalTime.now(ZoneId.systemDefault()) + " " + blow + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
    while (!illnesses.isEmpty()) {
      Thread.sleep(100);
      heal();
    }
  }

  private void heal() {
    try {
      for (FaultTarget target : targets) {
        Illness illness = illnesses.get(target);
        if (illness == null
            || (illness.healTime() <= System.currentTimeMillis() && illness.cure().apply())) {
          illnesses.remove(target);
          target.ensureRunning();
        }
      }
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private static List<JsonObject> all(Rest admin, String path) throws Exception {
    List<JsonObject> items = new ArrayList<>();
    for (String after = ""; after != null; ) {
      JsonObject page = admin.get(path + "?limit=1000" + after).json();
      page.getAsJsonArray("items").forEach(item -> items.add(item.getAsJsonObject()));
      after = page.has("next") ? "&after=" + page.get("next").getAsString() : null;
    }
    return items;
  }

  private void judge(Rest admin, String schedule, Load load) throws Exception {
    List<Start> starts =
        Files.readAllLines(folder.resolve("trace")).stream()
            .map(line -> line.split(" "))
            .map(words -> new Start(Long.parseLong(words[0]), words[1], words[2], words[3]))
            .toList();
    Map<Long, List<Start>> byRun = starts.stream().collect(Collectors.groupingBy(Start::run));
    List<JsonObject> runs = all(admin, "/runs");
    assertThat(runs)
        .as("runs that did not succeed")
        .filteredOn(run -> !run.get("status").getAsString().equals("SUCCEEDED"))
        .isEmpty();
    assertThat(runs.stream().map(run -> run.get("id").getAsLong()))
        .as("the stored runs are those that ran")
        .containsExactlyInAnyOrderElementsOf(byRun.keySet());
    byRun.forEach(
        (run, jobs) ->
            assertThat(jobs.stream().map(Start::job).sorted())
                .as("run %d", run)
                .isEqualTo(jobs.get(0).request().equals("tick") ? List.of("tick") : JOBS));

    assertThat(load.acknowledged)
        .isNotEmpty()
        .allSatisfy(
            (run, requests) ->
                assertThat(
                        byRun.get(run).stream()
                            .map(start -> Integer.valueOf(start.request()))
                            .distinct())
                    .as("acknowledged run %d", run)
                    .isEqualTo(requests));
    assertThat(starts.stream().filter(start -> start.job().equals("a")).map(Start::request))
        .as("a request starts at most one run")
        .doesNotHaveDuplicates();

    List<Instant> fired =
        starts.stream()
            .filter(start -> start.job().equals("tick"))
            .map(start -> OffsetDateTime.parse(start.logicalTime()).toInstant())
            .sorted()
            .toList();
    assertThat(fired)
        .as("every tick, once")
        .isEqualTo(
            IntStream.range(0, all(admin, schedule + "/ticks").size())
                .mapToObj(number -> fired.get(0).plusSeconds(2L * number))
                .toList());

    int cutShort = 0;
    for (Start start : starts) {
      String log = admin.get("/runs/" + start.run() + "/jobs/" + start.job() + "/log").text("text");
      List<String> lines =
          log.lines()
              .filter(line -> line.contains(" INFO - "))
              .map(line -> line.replaceFirst(".* INFO - ", ""))
              .filter(line -> !line.isEmpty())
              .toList();
      // What a job prints to a full disk cannot be kept, and its log must then say so.
      if (log.contains("disk was full")) {
        cutShort++;
        assertThat(lines)
            .as("the log of %s", start)
            .doesNotHaveDuplicates()
            .isSubsetOf("one", "two");
      } else {
        assertThat(lines).as("the log of %s: %s", start, log).containsExactly("one", "two");
      }
    }
    System.out.printf(
        "%d faults, seed %d: %d requests, %d acknowledged, %d runs, %d jobs, %d ticks, %d logs cut short by a full disk.%n",
        FAULTS,
        SEED,
        load.requests(),
        load.acknowledged.size(),
        runs.size(),
        starts.size(),
        fired.size(),
        cutShort);
  }
}
