package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The identity with which a job authenticates to a Hadoop cluster.
 *
 * @param login the command that gets a Kerberos ticket from the site's keytab, if the site has one
 * @param proxyUser the user whom the site's account impersonates
 */
public record HadoopCredentials(
    List<Command> login, Map<String, String> environment, Optional<String> proxyUser) {
  private static final String TICKET_CACHE = "KRB5CCNAME";

  public static HadoopCredentials of(TaskContext task) throws InvalidJobException, IOException {
    Map<String, String> environment = new HashMap<>();
    Optional<String> keytab = task.setting("proxy.keytab.location");
    List<Command> login = List.of();
    if (keytab.isPresent()) {
      String principal =
          task.setting("proxy.user")
              .orElseThrow(
                  () ->
                      new InvalidJobException(
                          "The site sets proxy.keytab.location, but not its principal, proxy.user."));
      task.allowReading(task.home().resolve(keytab.get().replace('\0', ' ')));
      // kinit writes the ticket to the cache that the worker sets for each attempt in KRB5CCNAME.
      login =
          List.of(
              Command.of(List.of("kinit", "-k", "-t", keytab.get(), "--", principal), Map.of()));
    } else {
      siteTicket(task).ifPresent(cache -> environment.put(TICKET_CACHE, cache));
    }
    Optional<String> proxyUser =
        PropertyValues.isTrue(task.setting("azkaban.should.proxy"))
            ? task.property("user.to.proxy")
            : Optional.empty();
    proxyUser.ifPresent(user -> environment.put("HADOOP_PROXY_USER", user));
    return new HadoopCredentials(login, environment, proxyUser);
  }

  /** Returns the Kerberos ticket cache of the worker's own account, if it has one. */
  private static Optional<String> siteTicket(TaskContext task) throws IOException {
    Path standard =
        Path.of("/tmp/krb5cc_" + Files.getAttribute(task.scratchDirectory(), "unix:uid"));
    return task.variable(TICKET_CACHE)
        .or(() -> Optional.of(standard).filter(Files::exists).map(Path::toString));
  }
}
