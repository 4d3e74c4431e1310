package dev.headway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.Columns;
import dev.headway.core.RefusedException;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that asks a server. */
@Command(sortOptions = false, sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class ClientCommand implements Callable<Integer> {
  /**
   * Apart from 1, so that a script can tell a run that failed from a request that did not get
   * through.
   */
  private static final int NOT_CARRIED_OUT = 3;

  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Print the server's reply as JSON.", order = 100)
  boolean json;

  @Mixin CommonOptions common;

  private @Nullable Remote remote;

  /** Returns the exit code. */
  abstract int run() throws IOException, InterruptedException;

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
          : NOT_CARRIED_OUT;
    }
  }

  Remote remote() throws IOException {
    if (remote == null) {
      Credentials credentials = Credentials.of(common.home());
      remote =
          new Remote(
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
    return remote;
  }

  PrintWriter out() {
    return spec.commandLine().getOut();
  }

  PrintWriter errors() {
    return spec.commandLine().getErr();
  }

  /** Prints the reply as JSON if that was asked for, and otherwise the lines. */
  int print(Json reply, List<String> lines) {
    if (json) {
      out()
          .println(
              new GsonBuilder()
                  .setPrettyPrinting()
                  .disableHtmlEscaping()
                  .create()
                  .toJson(reply.object()));
    } else {
      lines.forEach(out()::println);
    }
    return ExitCode.OK;
  }

  int print(Json reply, String line) {
    return print(reply, List.of(line));
  }

  int printTable(Json list, List<String> headings, Function<Json, List<String>> row) {
    return printTable(list, list.list("items"), headings, row);
  }

  int printTable(
      Json reply, List<Json> items, List<String> headings, Function<Json, List<String>> row) {
    return print(
        reply,
        items.isEmpty()
            ? List.of("There are none.")
            : Columns.align(
                "", Stream.concat(Stream.of(headings), items.stream().map(row)).toList()));
  }

  /**
   * From the terminal without an echo, or else all of standard input but its last line end. Never
   * from an argument, which others can see.
   */
  @SuppressWarnings("SystemConsoleNull") // On Java 17 and 25, null is how a pipe shows.
  static String readSecret(String prompt) throws IOException {
    Console terminal = System.console();
    if (terminal != null) {
      return new String(requireNonNullElse(terminal.readPassword("%s: ", prompt), new char[0]));
    }
    return new String(System.in.readAllBytes(), UTF_8).replaceFirst("\\r?\\n\\z", "");
  }

  /** False where there is no terminal to ask on. */
  @SuppressWarnings("SystemConsoleNull") // On Java 17 and 25, null is how a pipe shows.
  static boolean agrees(String question) {
    Console terminal = System.console();
    return terminal != null
        && String.valueOf(terminal.readLine("%s [y/N] ", question)).strip().matches("(?i)y|yes");
  }
}
