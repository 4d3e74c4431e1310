package dev.headway.testing.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A client of Azkaban's API. By default it logs in as admin. */
public final class Client {
  private final Http http;
  private final String session;

  public Client(Http http, String password) throws Exception {
    this(http, "admin", password);
  }

  public Client(Http http, String user, String password) throws Exception {
    this.http = http;
    JsonObject login =
        Http.json(
            http.post("/", Map.of("action", "login", "username", user, "password", password)));
    assertThat(login.keySet()).as("%s", login).contains("session.id");
    this.session = login.get("session.id").getAsString();
  }

  public String session() {
    return session;
  }

  /** The parameters are alternating names and values. */
  public JsonObject post(String path, Object... parameters) throws Exception {
    Map<String, Object> form = new HashMap<>(Map.of("session.id", session));
    for (int i = 0; i < parameters.length; i += 2) {
      form.put(parameters[i].toString(), parameters[i + 1]);
    }
    return Http.json(http.post(path, form));
  }

  public HttpResponse<String> get(String target) throws Exception {
    return http.get(target, "Cookie", "azkaban.browser.session.id=" + session);
  }

  public String create() throws Exception {
    String name = "p" + UUID.randomUUID();
    assertThat(
            post("/manager", "action", "create", "name", name, "description", "A test.")
                .get("status")
                .getAsString())
        .isEqualTo("success");
    return name;
  }

  public HttpResponse<String> upload(String project, byte[] zip) throws Exception {
    return http.multipart(
        Map.of("session.id", session, "ajax", "upload", "project", project),
        "p.zip",
        "application/zip",
        zip);
  }

  /** Makes a new project of the files, and returns its name. */
  public String project(ProjectFiles files) throws Exception {
    String name = create();
    HttpResponse<String> reply = upload(name, files.zip());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return name;
  }

  public List<String> flows(String project) throws Exception {
    return post("/manager", "ajax", "fetchprojectflows", "project", project)
        .getAsJsonArray("flows")
        .asList()
        .stream()
        .map(flow -> flow.getAsJsonObject().get("flowId").getAsString())
        .toList();
  }

  public JsonObject execute(String project, String flow, Object... options) throws Exception {
    return post(
        "/executor",
        Stream.concat(
                Stream.of("ajax", "executeFlow", "project", project, "flow", flow),
                Stream.of(options))
            .toArray());
  }

  public Run start(String project, String flow, Object... options) throws Exception {
    JsonObject reply = execute(project, flow, options);
    assertThat(reply.keySet()).as("%s", reply).doesNotContain("error");
    return new Run(this, reply.get("execid").getAsLong());
  }

  public Run start(ProjectFiles files, String flow, Object... options) throws Exception {
    return start(project(files), flow, options);
  }
}
