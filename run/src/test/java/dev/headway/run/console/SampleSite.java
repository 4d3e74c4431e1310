package dev.headway.run.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.net.URI;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Fills a server with a believable site: thirty flows with ninety days of history, and the work of
 * one morning. Each component is the id of a run that was really run.
 *
 * @param failed of shop/daily_sales, with a traceback in its log
 * @param running of ml/features, which does not end
 * @param fanOut of platform/convert_files, in which one item of 230 failed
 * @param approval of finance/publish_figures, which waits for a person
 */
record SampleSite(long failed, long running, long fanOut, long approval) {
  private static final String JOB =
      """
      echo "Starting $1 for $HEADWAY_LOGICAL_DATE"
      for part in 1 2 3 4 5 6 7 8; do echo "Read part-0000$part.parquet: $((part * 7919 % 4000 + 18000)) rows"; done
      [ "$1" = "$3" ] && exec sleep 86400
      [ "$1" = "$2" ] || exit 0
      cat >&2 <<END
      Traceback (most recent call last):
        File "sales/$1.py", line 48, in <module>
          totals = orders.groupby("region_code").sum()
      KeyError: 'region_code'
      END
      exit 1
      """;

  private static final String FAN_OUT =
      """
      description: Converts the files that partners send.
      nodes:
        - name: convert
          type: shell
          config:
            headway.foreach: %s
            script: echo "Converting $HEADWAY_ITEM"; [ "$HEADWAY_ITEM" != partner-217.csv ]
      """
          .formatted(
              IntStream.range(0, 230)
                  .mapToObj("partner-%d.csv"::formatted)
                  .collect(Collectors.joining(",")));

  private static final String APPROVAL =
      """
      description: Publishes the month's figures once they are signed off.
      nodes:
        - {name: prepare, type: noop}
        - {name: sign_off, type: approval, dependsOn: [prepare], config: {message: "Publish last month's figures?"}}
        - {name: publish, type: noop, dependsOn: [sign_off]}
      """;

  /** Restarts the server, on the same port. */
  static SampleSite fill(Server server) throws Exception {
    Map<SampleFlow, Long> templates = addFlows(server.rest());
    String port = String.valueOf(URI.create(server.http().url()).getPort());
    server.stop();
    SampleHistory.write(server.home(), templates);
    server.start("--port", port);
    return addTodaysWork(server.rest());
  }

  private static Map<SampleFlow, Long> addFlows(Rest admin) throws Exception {
    Map<String, ProjectFiles> projects = new TreeMap<>();
    for (SampleFlow flow : SampleFlow.ALL) {
      projects
          .computeIfAbsent(
              flow.project(),
              name ->
                  ProjectFiles.of(name + ".project", "azkaban-flow-version: 2.0\n")
                      .file("job.sh", JOB))
          .file(flow.name() + ".flow", flow.yaml());
    }
    projects.get("platform").file("convert_files.flow", FAN_OUT);
    projects.get("finance").file("publish_figures.flow", APPROVAL);
    for (Map.Entry<String, ProjectFiles> project : projects.entrySet()) {
      succeeds(
          admin.send(
              "POST",
              "/projects/%s/versions?createAs=The+flows+of+the+%1$s+team"
                  .formatted(project.getKey()),
              project.getValue().zip()));
    }
    admin.newUser("analyst");
    Map<SampleFlow, Long> templates = new LinkedHashMap<>();
    for (SampleFlow flow : SampleFlow.ALL) {
      templates.put(flow, idOf(admin.submit(flow.project(), flow.name(), "{}")));
    }
    for (SampleFlow flow : SampleFlow.ALL) {
      admin.awaitStatus("/runs/" + templates.get(flow), "SUCCEEDED");
      if (!flow.cron().isEmpty()) {
        String more =
            flow.name().equals("daily_sales")
                ? ", 'deadline': '07:00', 'options': {'slas': [{'within': '90m'}, {'job': 'clean', 'within': '30m', 'kills': true}]}"
                : "";
        succeeds(
            admin.put(
                flow.path() + "/schedules/default",
                "{'cron': '%s', 'zone': '%s'%s}".formatted(flow.cron(), flow.zone(), more)));
      }
    }
    return templates;
  }

  private static SampleSite addTodaysWork(Rest admin) throws Exception {
    succeeds(admin.post("/projects/platform/flows/usage_report/schedules/default/pause", ""));
    succeeds(admin.put("/projects/shop/flows/daily_sales/favourite", ""));
    succeeds(admin.put("/projects/warehouse/flows/build_marts/favourite", ""));
    succeeds(
        admin.put("/queues/reports", "{'weight': 3, 'cap': 4, 'projects': ['finance', 'shop']}"));
    succeeds(admin.put("/pools/orders-database", "{'size': 2}"));
    succeeds(admin.put("/projects/shop/secrets/warehouse_password", "{'value': 'not a real one'}"));
    LocalDate today = LocalDate.now(ZoneId.of("Europe/Berlin"));
    succeeds(
        admin.post(
            "/projects/shop/flows/returns/backfills",
            "{'from': '%s', 'to': '%s', 'choice': 'ALL', 'parallel': 2, 'parameters': {'fails': 'match'}}"
                .formatted(today.minusDays(40), today.minusDays(38))));
    String fanOut = admin.submit("platform", "convert_files", "{}");
    admin.awaitStatus(fanOut, "FAILED");
    String approval = admin.submit("finance", "publish_figures", "{}");
    String running =
        admin.submit(
            "ml",
            "features",
            "{'parameters': {'hangs': 'sessions'}, 'concurrency': 'IGNORE', 'slas': [{'within': '1s'}]}");
    String failed =
        admin.submit(
            "shop",
            "daily_sales",
            "{'parameters': {'fails': 'by_region'}, 'concurrency': 'IGNORE'}");
    admin.awaitStatus(failed, "FAILED");
    admin.awaitReason(approval, "sign_off", "approv");
    Await.await().until(() -> admin.get("/overview").body().contains("broken an SLA"));
    return new SampleSite(idOf(failed), idOf(running), idOf(fanOut), idOf(approval));
  }

  private static void succeeds(Rest.Reply reply) {
    assertThat(reply.status()).as(reply.body()).isLessThan(300);
  }

  private static long idOf(String run) {
    return Long.parseLong(run.substring(run.lastIndexOf('/') + 1));
  }
}
