package dev.headway.cli.run;

import dev.headway.api.json.None;
import dev.headway.api.run.Retry;
import dev.headway.api.run.RunJson;
import dev.headway.api.run.Success;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.core.RefusedException;
import dev.headway.internal.run.RetryOptions;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The base class of the commands that control a run and then print its status. */
public abstract class ControlCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "RUN")
  long runId;

  @Option(names = "--wait", description = RunWaiter.HELP)
  boolean waits;

  /** What to do if the run's directory is gone. */
  static final class MissingFiles {
    @Option(
        names = "--rerun-earlier",
        description = "If the run's directory is gone, first run the earlier jobs again.")
    boolean reruns;

    @Option(
        names = "--without-files",
        description =
            "If the run's directory is gone, go on without the files of the earlier jobs.")
    boolean ignores;

    Optional<RetryOptions.MissingFiles> choice() {
      if (reruns && ignores) {
        throw RefusedException.invalid("Give --rerun-earlier or --without-files, but not both.");
      }
      return Optional.of(
          reruns
              ? RetryOptions.MissingFiles.RERUN
              : ignores ? RetryOptions.MissingFiles.IGNORE : RetryOptions.MissingFiles.REFUSE);
    }
  }

  int sendAndReport(@Nullable String job, String verb) throws IOException, InterruptedException {
    send(job, verb, new None());
    return report();
  }

  void send(@Nullable String job, String verb, Record body)
      throws IOException, InterruptedException {
    client()
        .send(
            "POST",
            job == null
                ? ApiClient.path("runs", runId, verb)
                : ApiClient.path("runs", runId, "jobs", job, verb),
            body);
  }

  int report() throws IOException, InterruptedException {
    if (waits) {
      return new RunWaiter(this).await(runId);
    }
    RunJson run = client().get(ApiClient.path("runs", runId), RunJson.class);
    return print(run, new RunText(run).why());
  }

  @Command(name = "kill", header = "Kill a run, or one of its jobs.")
  public static final class Kill extends ControlCommand {
    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "JOB",
        description = "Kill only this job. It gets no retry, and counts as failed.")
    @Nullable String job;

    @Override
    protected int run() throws IOException, InterruptedException {
      return sendAndReport(job, "kill");
    }
  }

  @Command(name = "retry", header = "Run a run's failed jobs again, keeping what succeeded.")
  public static final class RetryRun extends ControlCommand {
    @Option(
        names = "--from",
        paramLabel = "JOB",
        description = "Instead, run this job again, and all that comes after it.")
    @Nullable String job;

    @Option(
        names = "--latest",
        description =
            "Continue with the project's latest version. Jobs that succeeded are not run again.")
    boolean latest;

    @Mixin MissingFiles missingFiles = new MissingFiles();

    @Override
    protected int run() throws IOException, InterruptedException {
      send(
          job,
          job == null ? "retry" : "rerun",
          new Retry(Optional.of(latest), missingFiles.choice()));
      RunJson run = client().get(ApiClient.path("runs", runId), RunJson.class);
      if (run.newerVersion().isPresent()) {
        errors()
            .println(
                "Run %d stays on version %s, although version %s has been uploaded. To use that, retry with --latest."
                    .formatted(runId, run.version(), run.newerVersion().get()));
        errors().flush();
      }
      return report();
    }
  }

  @Command(name = "pause", header = "Let a run's jobs finish, and start no others.")
  public static final class Pause extends ControlCommand {
    @Override
    protected int run() throws IOException, InterruptedException {
      return sendAndReport(null, "pause");
    }
  }

  @Command(name = "resume", header = "Let a paused run go on.")
  public static final class Resume extends ControlCommand {
    @Override
    protected int run() throws IOException, InterruptedException {
      return sendAndReport(null, "resume");
    }
  }

  @Command(name = "succeed", header = "Mark a job as succeeded, and let its run go on.")
  public static final class Succeed extends ControlCommand {
    @Parameters(index = "1", paramLabel = "JOB")
    String job = "";

    @Mixin MissingFiles missingFiles = new MissingFiles();

    @Override
    protected int run() throws IOException, InterruptedException {
      send(job, "succeed", new Success(missingFiles.choice()));
      return report();
    }
  }
}
