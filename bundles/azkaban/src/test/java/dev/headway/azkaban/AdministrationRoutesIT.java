package dev.headway.azkaban;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Client;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import dev.headway.testing.server.SharedInProcessServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Azkaban's routes for rights, overrides, locks and history. */
@ExtendWith(SharedInProcessServer.class)
class AdministrationRoutesIT {
  private final InProcessServer server;
  private final Client admin;
  private final String project;

  AdministrationRoutesIT(InProcessServer server) throws Exception {
    this.server = server;
    this.admin = server.client();
    this.project =
        admin.project(
            ProjectFiles.flow(
                "f",
                """
        config: {failure.emails: Ops@example.org, db.password: from-the-config}
        nodes:
          - {name: a, type: command, config: {command: 'echo ${flowPriority} ${azkaban.flow.submituser}', api.token: the-jobs-own-token}}
          - {name: inner, type: flow, dependsOn: [a], condition: all_done, nodes: [{name: b, type: noop}, {name: c, type: noop}]}
          - {name: z, type: noop, dependsOn: [a, inner]}
        """));
  }

  private String ask(Client client, String ajax, Object... parameters) throws Exception {
    return client
        .post(
            "/manager",
            Stream.concat(Stream.of("ajax", ajax, "project", project), Stream.of(parameters))
                .toArray())
        .toString()
        .replace('"', '\'');
  }

  private String grant(String ajax, String name, boolean isGroup, String... rights)
      throws Exception {
    List<Object> parameters = new ArrayList<>(List.of("name", name, "group", isGroup));
    Stream.of("admin", "read", "write", "execute", "schedule")
        .forEach(
            right ->
                parameters.addAll(
                    List.of(
                        "permissions[" + right + "]",
                        List.of(rights).contains(right) ? "TRUE" : "false")));
    return ask(admin, ajax, parameters.toArray());
  }

  private Client newUser(String name, String profile) throws Exception {
    server.rest().put("/users/" + name, "{'password': 'long enough', " + profile + "}");
    return new Client(server.http(), name, "long enough");
  }

  @Test
  void rightsAreTheUnionOfAUsersAndItsGroupsGrants() throws Exception {
    Client cat = newUser("cat", "'groups': ['cats']");
    assertThat(grant("changePermission", "cat", false, "read")).contains("has no grant");
    assertThat(grant("addPermission", "ghost", false, "read")).contains("no user named");
    assertThat(
            grant("addPermission", "cat", false, "read")
                + grant("addPermission", "cats", true, "write"))
        .doesNotContain("error");
    assertThat(grant("addPermission", "cat", false, "read")).contains("already has a grant");
    assertThat(ask(cat, "getGroupPermissions"))
        .contains("[{'username':'cats','permission':['WRITE']}]");
    assertThat(ask(cat, "checkForWritePermission")).contains("'hasWritePermission':true");
    assertThat(cat.post("/index", "ajax", "fetchuserprojects").toString()).contains(project);
    grant("changePermission", "cat", false);
    assertThat(ask(admin, "getPermissions")).doesNotContain("'cat'");
    assertThat(ask(cat, "fetchprojectflows")).contains("lacks the right READ");
  }

  @Test
  void aProjectsAdminAddsOnlyTheProxyUsersThatItMayActAsAndSetsNoParameterOfTheServers()
      throws Exception {
    Client dan = newUser("dan", "'proxies': ['hive']");
    grant("addPermission", "dan", false, "admin");
    assertThat(ask(dan, "addProxyUser", "name", "hdfs")).contains("dan may not act as hdfs");
    ask(dan, "addProxyUser", "name", "hive");
    ask(dan, "removeProxyUser", "name", "admin");
    assertThat(ask(dan, "getProxyUsers")).contains("'proxyUsers':['hive']");

    Object[] options = {
      "flowOverride[flowPriority]", "9", "flowOverride[azkaban.flow.submituser]", "forged"
    };
    assertThat(admin.start(project, "f", options).ends("SUCCEEDED").output("a"))
        .containsExactly("9 forged");
    assertThat(
            dan.start(project, "f", options)
                .ends("FAILED")
                .ask("flowInfo")
                .get("flowParam")
                .toString())
        .isEqualTo("{}");
  }

  @Test
  void anOverrideThatSendsBackAMaskKeepsTheValueBehindIt() throws Exception {
    Object[] job = {"flowName", "f", "jobName", "a"};
    assertThat(ask(admin, "fetchJobInfo", job))
        .contains("'api.token':'********'")
        .doesNotContain("the-jobs-own-token");
    ask(
        admin,
        "setJobOverrideProperty",
        "flowName",
        "f",
        "jobName",
        "a",
        "jobOverride[api.token]",
        "********",
        "jobOverride[command]",
        "test ${api.token} = the-jobs-own-token");
    assertThat(ask(admin, "fetchflownodedata", "flow", "f", "node", "a"))
        .contains("'props':{'api.token':'********','command':'test ${api.token} = ********'}");
    admin.start(project, "f").ends("SUCCEEDED");
    assertThat(ask(admin, "fetchProjectLogs", "size", 1))
        .contains("'PROPERTY_OVERRIDE','Overrode job a of flow f. Changed keys: command, type.']]");
  }

  @Test
  void aFlowIsDescribedByLevelsTypesAndLock() throws Exception {
    ask(admin, "setFlowLock", "flowName", "f", "isLocked", true);
    assertThat(ask(admin, "setFlowLock", "flowName", "f", "isLocked", "yes"))
        .contains("must be true or false");
    assertThat(ask(admin, "fetchflowjobs", "flow", "f"))
        .contains(
            "'isLocked':true",
            "{'id':'a','level':0,'dependencies':[],'dependents':['inner','z']}",
            "{'id':'z','level':2");
    assertThat(admin.execute(project, "f").toString())
        .contains("\"execid\":-1", "\"message\":\"Flow f of", "\"error\"");
    assertThat(ask(admin, "fetchflowdetails", "flow", "f:inner"))
        .contains("'jobTypes':['noop'],'condition':'all_done'");
    assertThat(ask(admin, "fetchflownodedata", "flow", "f", "node", "inner"))
        .contains("'nodes':[{'id':'b'");
  }

  @Test
  void aRunGivesItsOptionsBackAndEntersTheHistory() throws Exception {
    assertThat(ask(admin, "fetchLastSuccessfulFlowExecution", "flow", "f"))
        .contains("'success':'false'");
    Run run =
        admin
            .start(
                project,
                "f",
                "disabled",
                "[\"a\", {\"id\": \"inner\", \"children\": [\"c\"]}]",
                "concurrentOption",
                "pipeline",
                "pipelineLevel",
                2,
                "runtimeProperty[ROOT][flow.retry.statuses]",
                "FAILED",
                "runtimeProperty[z][url]",
                "db://u:from-the-config@h")
            .ends("SUCCEEDED");
    assertThat(run.ask("flowInfo").toString().replace('"', '\''))
        .contains(
            "'failureEmails':['ops@example.org']",
            "'pipelineLevel':2,'pipelineExecution':null",
            "'z':{'url':'db://u:********@h'}",
            "'disabled':[{'name':'a','children':null,'embeddedFlow':false},{'name':'inner','children':[{'name':'c','children':null,'embeddedFlow':false}],'embeddedFlow':true}]");
    assertThat(run.node("").get("retries").toString())
        .contains("\"allowedStatuses\":\"FAILED\"", "\"userDefinedMax\":1");
    assertThat(ask(admin, "fetchLastSuccessfulFlowExecution", "flow", "f"))
        .contains("'success':'true'", "'execId':" + run.id());
    assertThat(ask(admin, "fetchFlowExecutions", "flow", "f", "start", 1, "length", 5))
        .contains("'total':1,'from':1,'length':5,'executions':[]");
    assertThat(
            admin
                .execute(
                    project,
                    "f",
                    "flowOverride[flow.retry.statuses]",
                    "FAILED",
                    "flowOverride[flow.max.retries]",
                    3)
                .toString())
        .contains("can be up to 2");
  }

  @Test
  void pagesKeepUsersTextAsText() throws Exception {
    String markup = "<i>Login error <!-- /.login -->";
    ask(admin, "changeDescription", "description", markup);
    ask(
        admin,
        "setJobOverrideProperty",
        "flowName",
        "f",
        "jobName",
        "a",
        "jobOverride[command]",
        "echo " + markup);
    Run run = admin.start(project, "f").ends("SUCCEEDED");
    for (String page :
        List.of(
            "/index",
            "/manager?project=" + project + "&flow=f&job=a",
            "/executor?job=a&execid=" + run.id())) {
      assertThat(admin.get(page).body())
          .as(page)
          .doesNotContain("<i>", "Login error", "<!-- /.login -->");
    }
    assertThat(admin.get("/index").body()).contains("&lt;i&gt;");
  }

  @Test
  void theProjectListHasEachLastEditorOnALineOfItsOwnForScriptsThatScrapeIt() throws Exception {
    assertThat(admin.get("/index").body()).containsPattern("Last modified by\n *admin\\.</p>");
  }

  @Test
  void aProjectIsPurgedOnlyOnceItIsDeleted() throws Exception {
    assertThat(admin.get("/manager?download=true&version=2&project=" + project).statusCode())
        .isEqualTo(404);
    assertThat(admin.get("/manager?purge=true&project=" + project).body())
        .contains("\"success\" : false", "must be deleted");
    admin.get("/manager?delete=true&project=" + project);
    assertThat(admin.get("/manager?purge=true&project=" + project).body())
        .contains("\"success\" : true");
  }
}
