package dev.headway.run.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that everything which any release stored can still be opened. */
class ReleasedHomesIT {
  @TempDir Path folder;

  static Stream<Fixture> releases() {
    return Stream.of(Fixture.ALL.toFile().listFiles())
        .map(release -> new Fixture(release.toPath()));
  }

  private Server unpack(Fixture fixture) throws Exception {
    Server server = new Server(folder);
    new Expander().expand(fixture.home(), Files.createDirectories(server.home()));
    return server;
  }

  /** With only what the manual says to copy beside a backup. */
  private Server unpackSettings(Fixture fixture) throws Exception {
    Server server = unpack(fixture);
    PathUtils.deleteDirectory(server.home().resolve("store"));
    PathUtils.deleteDirectory(server.home().resolve("worker"));
    return server;
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aHomeOpensAndItsUnfinishedRunGoesOn(Fixture fixture) throws Exception {
    try (Server server = unpack(fixture).start()) {
      Run interrupted = new Run(server.client(), 5).ends("SUCCEEDED");
      assertThat(interrupted.output("first")).containsExactly("before", "after");
      assertThat(interrupted.output("second")).containsExactly("second");
      check(fixture, server);
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aBackupIsRestored(Fixture fixture) throws Exception {
    try (Server server = unpackSettings(fixture)) {
      Headway.Result restore =
          Headway.run(folder, "restore", fixture.backup(), "--home", server.home());
      assertThat(restore.exitCode()).as(restore.errors()).isZero();
      assertThat(server.start().rest().get("/restore").text("isHeld")).isEqualTo("true");
      server.rest().post("/restore/rerun", "{'all': true}");
      check(fixture, server);
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aPostgresDatabaseOpens(Fixture fixture) throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    try (Postgres postgres = new Postgres();
        Server server = unpackSettings(fixture)) {
      String url = postgres.newDatabase();
      postgres.load(Files.readString(fixture.database()));
      server.start("--db", url);
      Await.await().until(() -> server.http().get("/health/ready").statusCode() == 200);
      check(fixture, server);
    }
  }

  private static void check(Fixture fixture, Server server) throws Exception {
    Rest admin = server.rest();
    for (Map.Entry<String, JsonElement> reply :
        JsonParser.parseString(Files.readString(fixture.replies())).getAsJsonObject().entrySet()) {
      JsonObject now = admin.get(reply.getKey()).json();
      assertThat(holds(now, reply.getValue()))
          .as("%s was %s, and is %s", reply.getKey(), reply.getValue(), now)
          .isTrue();
    }

    Rest ann = admin.with("Authorization", "Bearer " + Files.readString(fixture.token()));
    String run = ann.submit("sales", "daily", "{}");
    admin.as("ann", "long enough").awaitStatus(run, "SUCCEEDED");
    assertThat(ann.get(run + "/jobs/extract/log").text("text"))
        .as("the length of the secret")
        .contains("größe 12");

    String greeting = admin.submit("old", "job", "{}");
    admin.awaitStatus(greeting, "SUCCEEDED");
    assertThat(admin.get(greeting + "/jobs/job/log").text("text"))
        .as("a bundle of that release")
        .contains("Ada");
  }

  /** A later release may add members, and a list may have grown, but keeps its order. */
  private static boolean holds(JsonElement now, JsonElement then) {
    if (now instanceof JsonObject members && then instanceof JsonObject earlier) {
      return earlier.entrySet().stream()
          .allMatch(member -> holds(members.get(member.getKey()), member.getValue()));
    }
    if (now instanceof JsonArray items && then instanceof JsonArray earlier) {
      Iterator<JsonElement> rest = items.iterator();
      return earlier.asList().stream().allMatch(old -> skipTo(old, rest))
          && Set.copyOf(items.asList()).size() == items.size();
    }
    return then.equals(now);
  }

  private static boolean skipTo(JsonElement old, Iterator<JsonElement> items) {
    while (items.hasNext()) {
      if (holds(items.next(), old)) {
        return true;
      }
    }
    return false;
  }
}
