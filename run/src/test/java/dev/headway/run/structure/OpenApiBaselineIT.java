package dev.headway.run.structure;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The console is type-checked against the description in the baseline, and other clients are
 * written against it.
 */
@ExtendWith(SharedServer.class)
class OpenApiBaselineIT {
  private static final Path BASELINE = Path.of("../cnf/baseline/openapi.json");
  private static final Set<String> PROSE = Set.of("summary", "description");

  private static JsonObject baseline() throws IOException {
    return JsonParser.parseString(Files.readString(BASELINE)).getAsJsonObject();
  }

  @Test
  void theServerKeepsAllThatTheBaselinePromises(Server server) throws Exception {
    JsonObject served = Http.json(server.http().get("/api/v1/openapi.json"));

    assertThat(breaks(baseline(), served)).as("changes that break clients").isEmpty();
    assertThat(facts("", served))
        .as("additions, which CONTRIBUTING.md says how to record")
        .isSubsetOf(facts("", baseline()).toList());
  }

  @Test
  void aMemberThatIsTakenAwayOrNewlyRequiredIsNoticed() throws Exception {
    JsonObject changed = baseline();
    JsonObject schemas = changed.getAsJsonObject("components").getAsJsonObject("schemas");
    schemas.getAsJsonObject("Preview").getAsJsonObject("properties").remove("times");
    schemas.getAsJsonObject("Options").getAsJsonArray("required").add("disabled");

    assertThat(breaks(baseline(), changed))
        .contains(
            "/components/schemas/Preview/properties/times/type=\"array\"",
            "/components/schemas/Options/required=\"disabled\"");
  }

  /**
   * What is gone, and what is newly required. A reply's new member must be optional too, since a
   * record may serve both ways.
   */
  private static List<String> breaks(JsonObject older, JsonObject newer) {
    Set<String> before = facts("", older).collect(Collectors.toSet());
    Set<String> after = facts("", newer).collect(Collectors.toSet());
    Stream<String> demands =
        older.getAsJsonObject("components").getAsJsonObject("schemas").keySet().stream()
            .flatMap(
                name ->
                    after.stream()
                        .filter(
                            fact -> fact.startsWith("/components/schemas/" + name + "/required=")));
    return Stream.concat(
            before.stream().filter(fact -> !after.contains(fact)),
            demands.filter(fact -> !before.contains(fact)))
        .toList();
  }

  /**
   * Returns each leaf value with its path. The order of a list is ignored, and a parameter is
   * identified by its name.
   */
  private static Stream<String> facts(String path, JsonElement element) {
    if (element instanceof JsonObject object) {
      return object.entrySet().stream()
          .filter(
              member ->
                  !(PROSE.contains(member.getKey()) && member.getValue().isJsonPrimitive())
                      && !(path.isEmpty() && member.getKey().equals("info")))
          .flatMap(member -> facts(path + "/" + member.getKey(), member.getValue()));
    }
    if (element instanceof JsonArray array) {
      return array.asList().stream()
          .flatMap(
              item ->
                  facts(
                      item instanceof JsonObject named && named.has("name")
                          ? path + "/" + named.get("name")
                          : path,
                      item));
    }
    return Stream.of(path + "=" + element);
  }
}
