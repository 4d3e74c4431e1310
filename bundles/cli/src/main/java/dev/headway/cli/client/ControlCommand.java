package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that steers a run, and then says where the run stands. */
abstract class ControlCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "RUN")
  long runId;

  @Option(names = "--wait", description = Waiter.HELP)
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

    String choice() {
      if (reruns && ignores) {
        throw RefusedException.invalid("Give --rerun-earlier or --without-files, but not both.");
      }
      return reruns ? "RERUN" : ignores ? "IGNORE" : "REFUSE";
    }
  }

  int ask(@Nullable String job, String verb) throws IOException, InterruptedException {
    send(job, verb, Map.of());
    return report();
  }

  void send(@Nullable String job, String verb, Map<String, ?> body)
      throws IOException, InterruptedException {
    remote()
        .send(
            "POST",
            job == null
                ? Remote.path("runs", runId, verb)
                : Remote.path("runs", runId, "jobs", job, verb),
            body);
  }

  int report() throws IOException, InterruptedException {
    if (waits) {
      return new Waiter(this).await(Long.toString(runId));
    }
    Json run = remote().get(Remote.path("runs", runId));
    return print(run, new RunText(run).why());
  }

  @Command(name = "kill", header = "Kill a run, or one of its jobs.")
  static final class Kill extends ControlCommand {
    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "JOB",
        description = "Only this one. It gets no retry, and counts as failed.")
    @Nullable String job;

    @Override
    int run() throws IOException, InterruptedException {
      return ask(job, "kill");
    }
  }

  @Command(name = "retry", header = "Run a run's failed jobs again, keeping what succeeded.")
  static final class Retry extends ControlCommand {
    @Option(
        names = "--from",
        paramLabel = "JOB",
        description = "Instead, run this job again, and all that comes after it.")
    @Nullable String job;

    @Option(
        names = "--latest",
        description = "Go on with the project's latest version. What succeeded stands.")
    boolean latest;

    @Mixin MissingFiles missingFiles = new MissingFiles();

    @Override
    int run() throws IOException, InterruptedException {
      send(
          job,
          job == null ? "retry" : "rerun",
          Map.of("latest", latest, "missingFiles", missingFiles.choice()));
      Json run = remote().get(Remote.path("runs", runId));
      if (run.has("newerVersion")) {
        errors()
            .println(
                "Run %d stays on version %s, although version %s has been uploaded. To use that, retry with --latest."
                    .formatted(runId, run.text("version"), run.text("newerVersion")));
        errors().flush();
      }
      return report();
    }
  }

  @Command(name = "pause", header = "Let a run's jobs finish, and start no others.")
  static final class Pause extends ControlCommand {
    @Override
    int run() throws IOException, InterruptedException {
      return ask(null, "pause");
    }
  }

  @Command(name = "resume", header = "Let a paused run go on.")
  static final class Resume extends ControlCommand {
    @Override
    int run() throws IOException, InterruptedException {
      return ask(null, "resume");
    }
  }

  @Command(name = "succeed", header = "Mark a job as succeeded, and let its run go on.")
  static final class Succeed extends ControlCommand {
    @Parameters(index = "1", paramLabel = "JOB")
    String job = "";

    @Mixin MissingFiles missingFiles = new MissingFiles();

    @Override
    int run() throws IOException, InterruptedException {
      send(job, "succeed", Map.of("missingFiles", missingFiles.choice()));
      return report();
    }
  }
}
