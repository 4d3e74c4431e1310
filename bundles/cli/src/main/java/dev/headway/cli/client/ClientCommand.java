package dev.headway.cli.client;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.headway.api.json.Json;
import dev.headway.api.json.None;
import dev.headway.api.json.Page;
import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.TableLayout;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base class of the commands that call a server. */
@Command(sortOptions = false, sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public abstract class ClientCommand extends ContextCommand {
  /**
   * Differs from 1, so that a script can distinguish a failed run from a request that was refused
   * or did not arrive.
   */
  private static final int EXIT_REQUEST_FAILED = 3;

  @Option(names = "--json", description = "Print the server's reply as JSON.", order = 100)
  public boolean json;

  @Mixin public CommonOptions common;

  private @Nullable ApiClient client;

  /** Runs the command, and returns the exit code. */
  protected abstract int run() throws IOException, InterruptedException;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try {
      return run();
    } catch (RefusedException refusal) {
      if (json) {
        out().println(new Gson().toJson(Map.of("error", String.valueOf(refusal.getMessage()))));
      }
      errors().println("headway: " + refusal.getMessage());
      return refusal.kind() == RefusedException.Kind.INVALID
              || refusal.kind() == RefusedException.Kind.NOT_FOUND
          ? ExitCode.USAGE
          : EXIT_REQUEST_FAILED;
    }
  }

  public ApiClient client() throws IOException {
    if (client == null) {
      LoginCredentials credentials = LoginCredentials.of(common.home(), context());
      client =
          new ApiClient(
              credentials.url(),
              "Bearer "
                  + credentials
                      .token()
                      .filter(Pattern.compile("\\p{Graph}+").asMatchPredicate())
                      .orElseThrow(
                          () ->
                              RefusedException.forbidden(
                                  "There is no token for %s. Run 'headway login', or set HEADWAY_TOKEN."
                                      .formatted(credentials.url()))));
    }
    return client;
  }

  /** Prints the reply as JSON if that was asked for, and otherwise the lines. */
  public int print(Record reply, List<String> lines) {
    if (json) {
      out()
          .println(
              new GsonBuilder()
                  .setPrettyPrinting()
                  .disableHtmlEscaping()
                  .create()
                  .toJson(Json.toTree(reply)));
    } else {
      lines.forEach(out()::println);
    }
    return ExitCode.OK;
  }

  public int print(Record reply, String line) {
    return print(reply, List.of(line));
  }

  /** Prints the outcome of a request whose reply has no body. */
  public int print(String line) {
    return print(new None(), line);
  }

  public <T> int printTable(List<T> items, List<String> headings, Function<T, List<String>> row) {
    return printTable(new Page<>(items, Optional.empty()), items, headings, row);
  }

  public <T> int printTable(
      Record reply, List<T> items, List<String> headings, Function<T, List<String>> row) {
    return print(
        reply,
        items.isEmpty()
            ? List.of("There are none.")
            : TableLayout.align(
                "", Stream.concat(Stream.of(headings), items.stream().map(row)).toList()));
  }
}
