package dev.headway.cli.run;

import dev.headway.api.run.RunJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.core.RefusedException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway why}. */
@Command(name = "why", header = "Say why a run or a job waits, or why it failed.")
public final class WhyCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "RUN")
  long runId;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "JOB",
      description = "Name one inside a flow as flow:job.")
  @Nullable String job;

  @Override
  protected int run() throws IOException, InterruptedException {
    RunText text = new RunText(client().get(ApiClient.path("runs", runId), RunJson.class));
    if (job == null) {
      return print(text.run(), text.why());
    }
    RunJson.RunNode node =
        text.nodes().stream()
            .filter(any -> any.nestedId().equals(job))
            .findFirst()
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Run %d has no job named '%s'.".formatted(runId, job)));
    return print(node, RunText.describe(node));
  }
}
