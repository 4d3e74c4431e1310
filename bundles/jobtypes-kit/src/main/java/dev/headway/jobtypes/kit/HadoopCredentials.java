package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TokenService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * The identity with which a job authenticates to a Hadoop cluster.
 *
 * @param login the command that gets a Kerberos ticket from the site's keytab, if the job needs one
 * @param proxyUser the user whom the site's account impersonates
 */
public record HadoopCredentials(
    List<Command> login, Map<String, String> environment, Optional<String> proxyUser) {
  public static final String TOKEN_FILE = "HADOOP_TOKEN_FILE_LOCATION";
  private static final String TOKENS = "obtain.binary.token";
  private static final String TICKET_CACHE = "KRB5CCNAME";

  /**
   * Logs in again with the keytab $0 as $1, unless the job has since logged in as another
   * principal.
   */
  private static final String LOG_IN_AGAIN =
      """
      case $(LC_ALL=C klist 2>/dev/null | sed -n 's/^.*[Pp]rincipal: //p') in
        "" | "$1" | "$1"@*) exec kinit -k -t "$0" -- "$1" ;;
      esac""";

  public static HadoopCredentials of(TaskContext task) throws InvalidJobException, IOException {
    Map<String, String> environment = new HashMap<>();
    checkSpelling(task);
    Optional<Path> keytab = siteKeytab(task);
    boolean hasTokens = wantsTokens(task) && keytab.isPresent();
    boolean needsMetastore =
        hasTokens
            && PropertyValues.isTrue(
                task.property("obtain.hcat.token").or(() -> task.setting("obtain.hcat.token")));
    List<Command> login = List.of();
    if (keytab.isPresent()) {
      String principal =
          task.setting("proxy.user")
              .orElseThrow(
                  () ->
                      new InvalidJobException(
                          "The site sets proxy.keytab.location, but not its principal, proxy.user."));
      if (hasTokens) {

        environment.put(
            TOKEN_FILE,
            task.delegationTokens(needsMetastore ? Set.of(TokenService.HIVE_METASTORE) : Set.of())
                .toString());
      } else {
        login = List.of(login(task, keytab.get(), principal));
      }
    } else {
      siteTicket(task).ifPresent(cache -> environment.put(TICKET_CACHE, cache));
      if (wantsTokens(task)
          && (environment.containsKey(TICKET_CACHE) || task.setting("proxy.user").isPresent())) {
        throw new InvalidJobException(
            "The site sets %s, which needs proxy.keytab.location and proxy.user."
                .formatted(TOKENS));
      }
    }
    Optional<String> proxyUser =
        hasTokens || PropertyValues.isTrue(task.setting("azkaban.should.proxy"))
            ? task.property("user.to.proxy")
            : Optional.empty();
    // With this variable, the client of the metastore ignores its token and tries Kerberos.
    proxyUser
        .filter(user -> !needsMetastore)
        .ifPresent(user -> environment.put("HADOOP_PROXY_USER", user));
    return new HadoopCredentials(login, environment, proxyUser);
  }

  /**
   * Returns whether the job has delegation tokens, and therefore neither a ticket nor the site's
   * keytab.
   */
  public boolean hasTokens() {
    return environment.containsKey(TOKEN_FILE);
  }

  /** Returns whether the job has no ticket, no tokens and no proxy user. */
  public boolean isAnonymous() {
    return login.isEmpty() && environment.isEmpty() && proxyUser.isEmpty();
  }

  public static Optional<Path> siteKeytab(TaskContext task) {
    return task.setting("proxy.keytab.location")
        .map(name -> task.home().resolve(name.replace('\0', ' ')));
  }

  /**
   * A misspelt setting is refused, because the job would run with more rights than the site meant
   * to give it.
   */
  private static void checkSpelling(TaskContext task) throws InvalidJobException {
    for (String key : List.of(TOKENS, "proxy.keytab.location", "azkaban.should.proxy")) {
      for (String written :
          task.settings().containsKey(key) ? Set.<String>of() : task.settings().keySet()) {
        if (new DamerauLevenshteinDistance(2).apply(written.toLowerCase(Locale.ROOT), key) >= 0) {
          throw new InvalidJobException(
              "The site has the setting %s. Did you mean %s?".formatted(written, key));
        }
      }
    }
  }

  /** A misspelt value is refused, because it would hand the keytab to the job. */
  private static boolean wantsTokens(TaskContext task) throws InvalidJobException {
    String value = task.setting(TOKENS).orElse("false");
    if (!value.matches("(?i)true|false")) {
      throw new InvalidJobException(
          "The site's setting %s must be true or false, not '%s'.".formatted(TOKENS, value));
    }
    return Boolean.parseBoolean(value);
  }

  /** kinit writes the ticket to the cache that the worker sets for each attempt in KRB5CCNAME. */
  private static Command login(TaskContext task, Path keytab, String principal) {
    task.allowReading(keytab);
    task.onRefresh(
        Command.of(List.of("sh", "-c", LOG_IN_AGAIN, keytab.toString(), principal), Map.of()));
    return Command.of(List.of("kinit", "-k", "-t", keytab.toString(), "--", principal), Map.of());
  }

  /** Returns the Kerberos ticket cache of the worker's own account, if it has one. */
  private static Optional<String> siteTicket(TaskContext task) throws IOException {
    Path standard =
        Path.of("/tmp/krb5cc_" + Files.getAttribute(task.scratchDirectory(), "unix:uid"));
    return task.variable(TICKET_CACHE)
        .or(() -> Optional.of(standard).filter(Files::exists).map(Path::toString));
  }
}
