package dev.headway.cli.azkaban.project;

import dev.headway.api.project.JobOverride;
import dev.headway.cli.azkaban.source.AzkabanJson;
import dev.headway.cli.azkaban.source.AzkabanProject;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.report.ImportReport;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Copies the overrides of a project's jobs and embedded flows. */
record OverrideImport(AzkabanProject source, ApiClient target, ImportReport report) {

  void copy(ProjectDefinition project) throws InterruptedException {
    // Flow 1.0 flows share jobs, and a shared job has one override.
    Set<Integer> seen = new HashSet<>();
    for (FlowDefinition flow : new TreeMap<>(project.flows()).values()) {
      for (int position : project.members(flow)) {
        if (seen.add(position)) {
          copy(flow.id(), project.nodes().get(position).name());
        }
      }
    }
  }

  private void copy(String flow, String node) throws InterruptedException {
    String what = "the override of " + node + " in " + flow;
    report.attempt(
        what,
        () -> {
          AzkabanJson job = source.query("fetchJobInfo", Map.of("flowName", flow, "jobName", node));
          Map<String, String> override = job.child("overrideParams").asMap();
          if (job.has("overrideParams") && !override.equals(job.child("generalParams").asMap())) {
            report.change(
                what,
                () ->
                    target.send(
                        "PUT",
                        ApiClient.path(
                            "projects", source.name(), "flows", flow, "jobs", node, "override"),
                        new JobOverride(override)));
          }
        });
  }
}
