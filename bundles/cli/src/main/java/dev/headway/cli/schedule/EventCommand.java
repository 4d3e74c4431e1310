package dev.headway.cli.schedule;

import dev.headway.api.schedule.Event;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code headway event}. */
@Command(name = "event", header = "Post an event that a project's schedules wait for.")
public final class EventCommand extends ClientCommand {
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
  protected int run() throws IOException, InterruptedException {
    client()
        .send(
            "POST",
            ApiClient.path("projects", project, "events", name),
            new Event(Optional.of(payload)));
    return print("Posted " + name + ".");
  }
}
