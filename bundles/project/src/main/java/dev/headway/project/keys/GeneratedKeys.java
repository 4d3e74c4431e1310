package dev.headway.project.keys;

import java.util.Set;

/** The keys that a run sets for each job, and that a project may therefore use. */
public final class GeneratedKeys {
  public static final String WORKING_DIRECTORY = "working.dir";

  public static final Set<String> ALL =
      Set.of(
          "azkaban.flow.flowid",
          "azkaban.flow.execid",
          "azkaban.flow.projectid",
          "azkaban.flow.projectname",
          "azkaban.flow.projectversion",
          "azkaban.flow.projectlastchangedby",
          "azkaban.flow.projectlastchangeddate",
          "azkaban.flow.submituser",
          "azkaban.flow.uuid",
          "azkaban.flow.executionsource",
          "azkaban.flow.nested.path",
          "azkaban.flow.start.timestamp",
          "azkaban.flow.start.year",
          "azkaban.flow.start.month",
          "azkaban.flow.start.day",
          "azkaban.flow.start.hour",
          "azkaban.flow.start.minute",
          "azkaban.flow.start.second",
          "azkaban.flow.start.milliseconds",
          "azkaban.flow.start.timezone",
          "azkaban.job.id",
          "azkaban.job.attempt",
          "azkaban.job.innodes",
          "azkaban.job.outnodes",
          "azkaban.job.log.file",
          "azkaban.job.attachment.file",
          "azkaban.job.metadata.file",
          "azkaban.url",
          "azkaban.webserverhost",
          "azkaban.link.execution.url",
          "azkaban.link.jobexec.url",
          "azkaban.link.attempt.url",
          "azkaban.link.workflow.url",
          "azkaban.link.job.url",
          "headway.logical.time",
          "headway.logical.date",
          "headway.logical.zone",
          "headway.interval.start",
          "headway.interval.end",
          "headway.item",
          "headway.item.index",
          WORKING_DIRECTORY,
          "user.to.proxy");

  private GeneratedKeys() {}
}
