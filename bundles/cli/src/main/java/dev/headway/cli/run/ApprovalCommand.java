package dev.headway.cli.run;

import dev.headway.api.run.ApprovalDecision;
import dev.headway.api.run.ApprovalJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The base class of the commands that decide a job which waits for a person. */
public abstract class ApprovalCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "RUN")
  long runId;

  @Parameters(index = "1", paramLabel = "JOB", description = "Name one inside a flow as flow:job.")
  String job = "";

  @Option(
      names = {"-m", "--comment"},
      paramLabel = "TEXT",
      description = "Why. It is kept with the job and in the audit log.")
  @Nullable String comment;

  @Option(names = "--wait", description = RunWaiter.HELP)
  boolean waits;

  /**
   * The run is not read afterwards unless the user waits for it, because an approver may have no
   * right to read it.
   */
  int decide(String verb, String done) throws IOException, InterruptedException {
    client()
        .send(
            "POST",
            ApiClient.path("runs", runId, "jobs", job, verb),
            new ApprovalDecision(Optional.ofNullable(comment)));
    return waits
        ? new RunWaiter(this).await(runId)
        : print("%s job %s of run %d.".formatted(done, job, runId));
  }

  @Command(name = "approve", header = "Let a job that waits for approval succeed.")
  public static final class Approve extends ApprovalCommand {
    @Override
    protected int run() throws IOException, InterruptedException {
      return decide("approve", "Approved");
    }
  }

  @Command(name = "reject", header = "Fail a job that waits for approval.")
  public static final class Reject extends ApprovalCommand {
    @Override
    protected int run() throws IOException, InterruptedException {
      return decide("reject", "Rejected");
    }
  }

  @Command(name = "approvals", header = "List the jobs that wait for approval.")
  public static final class Listing extends ClientCommand {
    @Override
    protected int run() throws IOException, InterruptedException {
      return printTable(
          client().list("/approvals", ApprovalJson.class),
          List.of("RUN", "JOB", "FLOW", "SINCE", "YOU DECIDE", "MESSAGE"),
          approval ->
              TableCells.row(
                  approval.run(),
                  approval.job(),
                  approval.project() + "/" + approval.flow(),
                  approval.since(),
                  approval.mayDecide() ? "yes" : "no",
                  approval.message().map(text -> text.replaceAll("\\p{Cntrl}+", " "))));
    }
  }
}
