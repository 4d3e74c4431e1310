package dev.headway.cli.azkaban.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A project on a running Azkaban. */
public record AzkabanProject(AzkabanClient client, String id, String name) {

  /** Returns the projects that the user can see. */
  public static List<AzkabanProject> list(AzkabanClient client)
      throws IOException, InterruptedException {
    return client.get("/index", "fetchallprojects", Map.of()).list("projects").stream()
        .map(
            project ->
                new AzkabanProject(client, project.text("projectId"), project.text("projectName")))
        .toList();
  }

  public List<String> flows() throws IOException, InterruptedException {
    return query("fetchprojectflows", Map.of()).list("flows").stream()
        .map(flow -> flow.text("flowId"))
        .toList();
  }

  public void download(Path zip) throws IOException, InterruptedException {
    client.download(name, zip);
  }

  /** Calls a route of {@code /manager}. */
  public AzkabanJson query(String ajax, Map<String, String> parameters)
      throws IOException, InterruptedException {
    return client.get("/manager", ajax, withName(parameters));
  }

  /** Releases before 3.72 have no locks, and do not know the request. */
  public boolean isLocked(String flow) throws IOException, InterruptedException {
    return client
        .find("/manager", "isFlowLocked", withName(Map.of("flowName", flow)))
        .filter(reply -> reply.isTrue("isLocked"))
        .isPresent();
  }

  public Optional<AzkabanJson> schedule(String flow) throws IOException, InterruptedException {
    return memberOf("/schedule", "fetchSchedule", flow, "schedule");
  }

  public Optional<AzkabanJson> trigger(String flow) throws IOException, InterruptedException {
    return memberOf("/flowtrigger", "fetchTrigger", flow, "flowTrigger");
  }

  public AzkabanJson sla(AzkabanJson schedule) throws IOException, InterruptedException {
    return client.get("/schedule", "slaInfo", Map.of("scheduleId", schedule.text("scheduleId")));
  }

  private Optional<AzkabanJson> memberOf(String path, String ajax, String flow, String member)
      throws IOException, InterruptedException {
    AzkabanJson reply = client.get(path, ajax, Map.of("projectId", id, "flowId", flow));
    return reply.has(member) ? Optional.of(reply.child(member)) : Optional.empty();
  }

  private Map<String, String> withName(Map<String, String> parameters) {
    Map<String, String> all = new HashMap<>(parameters);
    all.put("project", name);
    return all;
  }
}
