package dev.headway.cli.connection;

import dev.headway.api.connection.ConnectionChange;
import dev.headway.api.connection.ConnectionChanged;
import dev.headway.api.connection.ConnectionJson;
import dev.headway.api.connection.ConnectionTestReport;
import dev.headway.api.json.None;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.cli.report.TableLayout;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway connections}. */
@Command(
    name = "connections",
    header = "List the connections, or show, set, test or delete one.",
    description = {
      "",
      "Only the parts that are given change. A job names a connection with its key 'connection', or uses a part of it as $${connection.NAME.password}.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  headway connections shop --url jdbc:postgresql://db/shop --user etl --password --projects sales,finance",
      "  headway connections shop --password --test"
    })
public final class ConnectionsCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "NAME")
  @Nullable String name;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Such as jdbc:postgresql://db/shop or https://example.org/api.")
  @Nullable String url;

  @Option(names = "--user", paramLabel = "USER")
  @Nullable String user;

  @Option(
      names = "--password",
      arity = "0",
      description = "Asks for the password or the token, or reads it from standard input.")
  boolean asksForPassword;

  @Option(names = "--no-password", description = "Remove the password.")
  boolean removesPassword;

  @Option(
      names = "--driver",
      paramLabel = "PATH",
      description =
          "The JDBC driver's jar, or a folder of jars, on the workers. Default: the one that Headway pins for the URL")
  @Nullable String driver;

  @Option(
      names = "--projects",
      paramLabel = "PROJECT,...",
      description = "All the projects that may use it.")
  @Nullable String projects;

  @Option(
      names = "--test",
      description = "Log in through it from the server, and exit with 1 if that fails.")
  boolean tests;

  @Option(names = "--delete")
  boolean deletes;

  @Override
  protected int run() throws IOException, InterruptedException {
    boolean changes =
        url != null
            || user != null
            || driver != null
            || projects != null
            || asksForPassword
            || removesPassword;
    if (name == null && !changes && !tests && !deletes) {
      return printTable(
          client().list("/connections", ConnectionJson.class),
          List.of("NAME", "URL", "USER", "PROJECTS", "SET", "BY"),
          connection ->
              TableCells.row(
                  connection.name(),
                  connection.url().orElse("(must be set again)"),
                  connection.user(),
                  connection.projects(),
                  connection.setTime(),
                  connection.setBy()));
    }
    if (name == null) {
      throw RefusedException.invalid("Give the connection's name.");
    }
    if (!ConnectionSettings.isName(name)) {
      // The word is not sent or quoted, because it may be a password that was meant for --password.
      throw RefusedException.invalid(
          "A connection's name is a letter followed by up to 63 letters, digits or '_'.");
    }
    if ((deletes && (changes || tests)) || (asksForPassword && removesPassword)) {
      throw RefusedException.invalid(
          deletes
              ? "--delete takes no other option."
              : "Give --password or --no-password, but not both.");
    }
    String path = ApiClient.path("connections", name);
    if (deletes) {
      client().send("DELETE", path);
      return print("Deleted the connection " + name + ".");
    }
    if (changes) {
      set(path);
    } else if (!tests) {
      ConnectionJson connection = client().get(path, ConnectionJson.class);
      print(connection, describe(connection));
    }
    return tests ? test(path) : ExitCode.OK;
  }

  private void set(String path) throws IOException, InterruptedException {
    ApiClient server = client();
    Optional<String> password =
        asksForPassword
            ? Optional.of(context().readSecret("Password of " + name))
            : Optional.of("").filter(any -> removesPassword);
    if (asksForPassword && password.orElseThrow().isEmpty()) {
      throw RefusedException.invalid(
          "The password is empty. Type it when asked, or give it on standard input. To remove it, use --no-password.");
    }
    ConnectionChanged changed =
        server.send(
            "PATCH",
            path,
            new ConnectionChange(
                Optional.ofNullable(url),
                Optional.ofNullable(user),
                password,
                Optional.ofNullable(driver),
                Optional.ofNullable(projects)
                    .map(
                        list ->
                            Stream.of(list.split(","))
                                .map(String::strip)
                                .filter(project -> !project.isEmpty())
                                .toList())),
            ConnectionChanged.class);
    List<String> allowed = changed.connection().projects();
    if (!(json && tests)) {
      print(
          changed,
          Stream.concat(
                  changed.createdProjects().stream()
                      .map("Created the project %s, which did not exist."::formatted),
                  Stream.of(
                      "Set the connection %s. %s"
                          .formatted(
                              name,
                              allowed.isEmpty()
                                  ? "No project can use it yet: name some with --projects."
                                  : "The jobs of %s can use it."
                                      .formatted(TextFormat.list(allowed)))))
              .toList());
      out().flush();
    }
  }

  private int test(String path) throws IOException, InterruptedException {
    ConnectionTestReport report =
        client().send("POST", path + "/test", new None(), ConnectionTestReport.class);
    print(
        report,
        "The connection %s %s. %s"
            .formatted(name, report.works() ? "works" : "does not work", report.message()));
    return report.works() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static List<String> describe(ConnectionJson connection) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                TableCells.row(
                    "URL",
                    connection
                        .url()
                        .orElse(
                            "It was encrypted with another key than the server's. Set it again.")),
                TableCells.row("User", connection.user().orElse("none")),
                TableCells.row("Password", connection.hasPassword() ? "set" : "none"),
                TableCells.row(
                    "Projects", connection.projects().isEmpty() ? "none" : connection.projects())));
    connection.driver().ifPresent(driver -> rows.add(TableCells.row("Driver", driver)));
    rows.add(
        TableCells.row("Set", TableCells.text(connection.setTime()) + " by " + connection.setBy()));
    List<ConnectionJson.ConnectionUser> uses = connection.usedBy().orElse(List.of());
    uses.forEach(
        use ->
            rows.add(
                TableCells.row(
                    "Used by",
                    "%s: %s%s"
                        .formatted(
                            use.project(),
                            use.job().map(job -> "job " + job + ", at ").orElse(""),
                            use.location()))));
    if (uses.isEmpty()) {
      rows.add(TableCells.row("Used by", "no job"));
    }
    return TableLayout.align("", rows);
  }
}
