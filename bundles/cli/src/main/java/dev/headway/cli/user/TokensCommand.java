package dev.headway.cli.user;

import dev.headway.api.user.NewToken;
import dev.headway.api.user.TokenJson;
import dev.headway.api.user.UserJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code headway tokens}. */
@Command(
    name = "tokens",
    header = "List, issue or revoke API tokens.",
    footer = {"", "Example:", "  headway tokens --issue deploy --upload-to sales --lifetime 90d"})
public final class TokensCommand extends ClientCommand {
  @ArgGroup Change change = new Change();

  static final class Change {
    @Option(
        names = "--issue",
        paramLabel = "NAME",
        description = "Print a new token, which is shown only once. The name says what it is for.")
    @Nullable String issue;

    @Option(names = "--revoke", paramLabel = "ID")
    @Nullable String revoke;
  }

  @Option(
      names = "--lifetime",
      paramLabel = "DURATION",
      description = "The lifetime of a new token, such as 12h or 90d. Default: no expiry")
  @Nullable String lifetime;

  @Option(
      names = "--upload-to",
      paramLabel = "PROJECT",
      description =
          "Let the new token do nothing but upload to this project. Default: it has all its user's rights")
  @Nullable String uploadTo;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The user whose tokens to manage, for an admin. Default: your own")
  @Nullable String user;

  @Override
  protected int run() throws IOException, InterruptedException {
    if (uploadTo != null && change.issue == null) {
      throw RefusedException.invalid("--upload-to is for a new token. Add --issue NAME.");
    }
    String path =
        ApiClient.path(
            "users", user != null ? user : client().get("/me", UserJson.class).name(), "tokens");
    if (change.issue != null) {
      TokenJson token =
          client()
              .send(
                  "POST",
                  path,
                  new NewToken(
                      change.issue, Optional.ofNullable(lifetime), Optional.ofNullable(uploadTo)),
                  TokenJson.class);
      return print(token, token.token().orElseThrow());
    }
    if (change.revoke != null) {
      client().send("DELETE", path + ApiClient.path(change.revoke));
      return print("Revoked the token " + change.revoke + ".");
    }
    return printTable(
        client().list(path, TokenJson.class),
        List.of("ID", "NAME", "ISSUED", "EXPIRES", ""),
        token ->
            TableCells.row(
                token.id(),
                token.name(),
                token.createTime(),
                token.expiryTime(),
                token.uploadTo().map("Only uploads to %s."::formatted)));
  }
}
