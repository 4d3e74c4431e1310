package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.cli.context.CliContext;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The help and the answers to typing mistakes, none of which needs Felix or a server. */
class UsageIT {
  private static String says(int exitCode, String... arguments) {
    StringWriter text = new StringWriter();
    CliContext context =
        new CliContext(Map.of(), InputStream.nullInputStream(), Optional.empty(), Optional.empty());
    int actual =
        new Cli(context, List.of(arguments)).execute(new PrintWriter(text), new PrintWriter(text));
    assertThat(actual).as("%s", text).isEqualTo(exitCode);
    return text.toString();
  }

  static Stream<String> commands() {
    return says(0, "--help")
        .lines()
        .filter(line -> line.matches("  [a-z][a-z-]+  .*"))
        .map(line -> line.strip().split(" ", 2)[0]);
  }

  @Test
  void theHelpListsServerLocalAndClientCommands() {
    assertThat(commands()).contains("server", "worker", "run", "validate", "upload", "runs");
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandHasItsOwnHelp(String command) {
    assertThat(says(0, "help", command)).contains("Usage: headway " + command);
  }

  @Test
  void aMistypedCommandOrOptionGetsASuggestion() {
    assertThat(says(2, "uplod")).contains("uplod", "headway upload");
    assertThat(says(2, "runs", "--statsu", "failed")).contains("--status", "headway runs --help");
  }

  @Test
  void aMistypedCommandIsReportedEvenWithHelp() {
    assertThat(says(2, "valdate", "--help")).contains("headway validate");
  }

  @Test
  void anUnknownSubcommandGetsTheListOfThem() {
    assertThat(says(2, "schedule", "lst")).contains("lst", "Its commands are preview, set,");
  }

  @Test
  void anOptionBeforeTheCommandIsExplained() {
    assertThat(says(2, "--json", "runs")).contains("options go after its name");
  }

  @Test
  void aMissingArgumentIsNamed() {
    assertThat(says(2, "status")).contains("Missing required parameter", "headway status --help");
  }
}
