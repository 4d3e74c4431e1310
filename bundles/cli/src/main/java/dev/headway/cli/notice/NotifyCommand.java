package dev.headway.cli.notice;

import dev.headway.api.json.None;
import dev.headway.api.notice.ChannelTest;
import dev.headway.api.notice.ChannelTestReport;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway notify test}. */
@Command(
    name = "notify",
    header = "Send a test notification through each channel, and show the answers.",
    description = {
      "",
      "Without a flow, it tests the server's mail and its own channels, which needs an admin. With a flow, it tests that flow's channels and failure addresses. The messages are real, so PagerDuty opens an incident.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Every channel accepted its message.", "1:A channel did not."},
    footer = {
      "",
      "Examples:",
      "  headway notify test --mail ann@example.org",
      "  headway notify test sales daily"
    })
public final class NotifyCommand extends ClientCommand {

  @Parameters(index = "0", paramLabel = "ACTION", description = "test")
  String action = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "PROJECT")
  @Nullable String project;

  @Parameters(index = "2", arity = "0..1", paramLabel = "FLOW")
  @Nullable String flow;

  @Option(
      names = "--mail",
      paramLabel = "ADDRESS",
      description = "Who gets the server's test mail. Default: you, or else mail.sender")
  List<String> addresses = new ArrayList<>();

  @Override
  protected int run() throws IOException, InterruptedException {
    if (!action.equals("test")) {
      throw RefusedException.invalid("The action is test, not '%s'.".formatted(action));
    }
    ChannelTestReport report = send();
    printTable(
        report,
        report.channels(),
        List.of("CHANNEL", "RECEIVER", "RESULT", "ANSWER"),
        channel ->
            TableCells.row(
                channel.channel(),
                channel.receiver(),
                channel.isDelivered() ? "delivered" : "FAILED",
                channel.answer()));
    return report.channels().stream().allMatch(ChannelTestReport.ChannelAnswer::isDelivered)
        ? ExitCode.OK
        : ExitCode.SOFTWARE;
  }

  private ChannelTestReport send() throws IOException, InterruptedException {
    if (project == null) {
      return client()
          .send(
              "POST",
              "/notices/test",
              new ChannelTest(Optional.of(addresses)),
              ChannelTestReport.class);
    }
    if (flow == null || !addresses.isEmpty()) {
      throw RefusedException.invalid(
          "To test a flow, give its project and its name, without --mail.");
    }
    return client()
        .send(
            "POST",
            ApiClient.path("projects", project, "flows", flow, "notices", "test"),
            new None(),
            ChannelTestReport.class);
  }
}
