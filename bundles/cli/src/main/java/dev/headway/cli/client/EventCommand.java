package dev.headway.cli.client;

import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway event}. */
@Command(name = "event", header = "Post an event that a project's schedules wait for.")
final class EventCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "PROJECT")
  String project = "";

  @Parameters(index = "1", paramLabel = "NAME")
  String name = "";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "PAYLOAD",
      description = "Text that a condition can match.")
  String payload = "";

  @Override
  int run() throws IOException, InterruptedException {
    return print(
        remote()
            .send(
                "POST",
                Remote.path("projects", project, "events", name),
                Map.of("payload", payload)),
        "Posted " + name + ".");
  }
}
