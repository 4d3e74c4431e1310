package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCredentials;
import dev.headway.jobtypes.kit.PropertyValues;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The identity with which a Spark application authenticates to the cluster. Spark accepts a keytab
 * or a proxy user, but not both, so a site that impersonates its users gives Spark only a ticket.
 *
 * @param arguments the options for {@code spark-submit}
 * @param proxyUser the user whom the logged-in account impersonates
 * @param usesTokens whether the application has only the delegation tokens that the worker fetched
 */
record SparkIdentity(List<String> arguments, Optional<String> proxyUser, boolean usesTokens) {
  private SparkIdentity(List<String> arguments, Optional<String> proxyUser) {
    this(arguments, proxyUser, false);
  }

  private static final String PROXY_USER = "proxy-user";
  private static final String PRINCIPAL = "principal";
  private static final String KEYTAB = "keytab";

  static final List<PropertyDescription> PROPERTIES =
      List.of(
          PropertyDescription.optional(
              PROXY_USER, "The user to impersonate. Default: user.to.proxy, if the site proxies"),
          PropertyDescription.optional(PRINCIPAL, "A Kerberos principal of the job's own."),
          PropertyDescription.optional(KEYTAB, "That principal's keytab."));

  static SparkIdentity of(TaskContext task, SparkSettings settings, HadoopCredentials site)
      throws InvalidJobException {
    Optional<String> wanted = task.property(PROXY_USER);
    if (task.property(PRINCIPAL).isPresent() != task.property(KEYTAB).isPresent()) {
      throw new InvalidJobException("'principal' and 'keytab' go together. Give both, or neither.");
    }
    Optional<String> principal =
        task.property(PRINCIPAL)
            .or(() -> settings.get("spark.kerberos.principal"))
            .or(() -> settings.get("spark.yarn.principal"));
    if (principal.isPresent()) {
      return ownLogin(task, site, principal.get());
    }
    if (wanted.isPresent() && site.proxyUser().isPresent() && !wanted.equals(site.proxyUser())) {
      throw new InvalidJobException(
          "'proxy-user' is %s, but the site runs this job as %s. Set user.to.proxy instead."
              .formatted(wanted.get(), site.proxyUser().get()));
    }
    if (site.hasTokens()) {
      return new SparkIdentity(List.of(), Optional.empty(), true);
    }
    Optional<String> proxyUser = wanted.or(site::proxyUser);
    if (proxyUser.isPresent()) {
      return new SparkIdentity(List.of("--" + PROXY_USER, proxyUser.get()), proxyUser);
    }
    // With the keytab, Spark renews its tokens, so the job can run for longer than the ticket
    // lasts.
    Optional<String> keytab = HadoopCredentials.siteKeytab(task).map(Path::toString);
    Optional<String> account = task.setting("proxy.user");
    return keytab.isPresent() && account.isPresent()
        ? login(account.get(), keytab.get())
        : new SparkIdentity(List.of(), Optional.empty());
  }

  private static SparkIdentity ownLogin(TaskContext task, HadoopCredentials site, String principal)
      throws InvalidJobException {
    Optional<String> keytab = task.property(KEYTAB);
    // A principal in Spark's settings may be the site's own. A job that the site would run as a
    // proxy user must not run as that principal instead.
    Optional<String> proxyUser =
        task.property(PROXY_USER).or(() -> site.proxyUser().filter(user -> keytab.isEmpty()));
    if (proxyUser.isPresent()) {
      throw new InvalidJobException(
          "Spark cannot both log in as %s and act for %s. Remove the principal or the proxy user."
              .formatted(principal, proxyUser.get()));
    }
    site.proxyUser()
        .ifPresent(
            user ->
                task.warn(
                    "The job has its own keytab, so it runs as %s, not as %s."
                        .formatted(principal, user)));
    return keytab.isPresent()
        ? login(principal, PropertyValues.file(task, KEYTAB, keytab.get()).toString())
        : new SparkIdentity(List.of(), Optional.empty());
  }

  private static SparkIdentity login(String principal, String keytab) {
    return new SparkIdentity(
        List.of("--" + PRINCIPAL, principal, "--" + KEYTAB, keytab), Optional.empty());
  }
}
