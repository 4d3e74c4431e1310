package dev.headway.testing.server;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** A run on a server. The empty string names its top flow. */
public record Run(Client client, long id) {
  /** The same run, after the server has restarted. */
  public Run on(Client restarted) {
    return new Run(restarted, id);
  }

  public JsonObject ask(String route, Object... parameters) throws Exception {
    return client.post(
        "/executor",
        Stream.concat(Stream.of("ajax", route, "execid", id), Stream.of(parameters)).toArray());
  }

  public JsonObject node(String nestedId) throws Exception {
    return requireNonNull(nodes().get(nestedId), nestedId);
  }

  private Map<String, JsonObject> nodes() throws Exception {
    JsonObject top = ask("fetchexecflow");
    assertThat(top.keySet()).as("%s", top).doesNotContain("error");
    Map<String, JsonObject> nodes = new TreeMap<>(Map.of("", top));
    addInner(top, nodes);
    return nodes;
  }

  private static void addInner(JsonObject flow, Map<String, JsonObject> nodes) {
    for (JsonElement inner : flow.has("nodes") ? flow.getAsJsonArray("nodes") : new JsonArray()) {
      nodes.put(inner.getAsJsonObject().get("nestedId").getAsString(), inner.getAsJsonObject());
      addInner(inner.getAsJsonObject(), nodes);
    }
  }

  public String status(String nestedId) throws Exception {
    return node(nestedId).get("status").getAsString();
  }

  /** Returns the node's reason, or the empty string. */
  public String reason(String nestedId) throws Exception {
    return Optional.ofNullable(node(nestedId).get("reason"))
        .map(JsonElement::getAsString)
        .orElse("");
  }

  /** The status of each node below the top flow. */
  public Map<String, String> statuses() throws Exception {
    Map<String, String> statuses = new TreeMap<>();
    nodes().forEach((nestedId, node) -> statuses.put(nestedId, node.get("status").getAsString()));
    statuses.remove("");
    return statuses;
  }

  /** Waits for the run to end, and asserts its status. */
  public Run ends(String expected) throws Exception {
    String status =
        Await.await().until(() -> status(""), List.of("SUCCEEDED", "FAILED", "KILLED")::contains);
    assertThat(status).as(read("fetchExecFlowLogs")).isEqualTo(expected);
    return this;
  }

  public Run cancel() throws Exception {
    assertThat(ask("cancelFlow").keySet()).isEmpty();
    return this;
  }

  public String log(String nestedId) throws Exception {
    return read("fetchExecJobLogs", "jobId", nestedId);
  }

  /** The lines that the job itself printed. */
  public List<String> output(String nestedId) throws Exception {
    return log(nestedId)
        .lines()
        .map(line -> line.split(" INFO - ", 2))
        .filter(parts -> parts.length == 2)
        .map(parts -> parts[1])
        .toList();
  }

  /** A whole log, page by page. */
  public String read(String route, Object... parameters) throws Exception {
    StringBuilder log = new StringBuilder();
    long offset = 0;
    while (true) {
      JsonObject page =
          ask(
              route,
              Stream.concat(Stream.of("offset", offset, "length", 1 << 20), Stream.of(parameters))
                  .toArray());
      assertThat(page.keySet()).as("%s", page.get("error")).doesNotContain("error");
      if (page.get("length").getAsInt() == 0) {
        return log.toString();
      }
      log.append(StringEscapeUtils.unescapeHtml4(page.get("data").getAsString()));
      offset += page.get("length").getAsInt();
    }
  }
}
