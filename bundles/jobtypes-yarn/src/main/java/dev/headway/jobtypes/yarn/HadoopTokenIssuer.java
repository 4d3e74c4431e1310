package dev.headway.jobtypes.yarn;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TokenService;
import dev.headway.internal.jobtype.TokenIssuer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;

/** Fetches delegation tokens with the site's own Hadoop client, or else with the pinned one. */
@Component
public final class HadoopTokenIssuer implements TokenIssuer {
  private static final String TOOL = "dev.headway.runners.tokens.TokenTool";

  private static final String OTHER_NAME_NODES = "other_namenodes";

  /** The job properties that list further file systems. */
  private static final List<String> NAME_NODE_KEYS =
      List.of(OTHER_NAME_NODES, "hadoop-inject.mapreduce.job.hdfs-servers");

  /**
   * Runs a command only if a folder exists, which saves starting a JVM when no token was issued.
   */
  private static final String IF_FOLDER_EXISTS = "[ ! -d \"$0\" ] || exec \"$@\"";

  @Override
  public SiteFiles siteFiles(Collection<Map<String, String>> typeSettings, Path home) {
    List<TokenSettings> sites =
        typeSettings.stream()
            .map(settings -> new TokenSettings(settings, home))
            .filter(TokenSettings::areTokensOn)
            .toList();
    return new SiteFiles(
        sites.stream().flatMap(site -> site.keytab().stream()).toList(),
        sites.stream().flatMap(TokenSettings::installations).toList());
  }

  @Override
  public Commands commands(
      TaskContext task, Set<TokenService> services, Path folder, EngineSource engines)
      throws InvalidJobException, IOException {
    TokenSettings site = new TokenSettings(task.settings(), task.home());
    Path issued = folder.resolve("issued");
    Properties request = request(task, site, services);
    request.setProperty("file", folder.resolve(FILE).toString());
    request.setProperty("issued", issued.toString());
    Path requestFile = folder.resolve("token-request.properties");
    try (OutputStream out = Files.newOutputStream(requestFile)) {
      request.store(out, null);
    }
    List<String> classPath = new ArrayList<>(List.of(YarnRunnerJar.extractTo(folder).toString()));
    classPath.addAll(hiveClassPath(site, services, engines));
    classPath.addAll(TokenSettings.serverClassPath());
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "JAVA_HOME",
                site.javaHome().toString(),
                "HADOOP_CLASSPATH",
                String.join(":", classPath),
                "LC_ALL",
                "C.UTF-8"));
    // Hadoop's script runs ~/.hadooprc, and jobs can write to the home of the server's account.
    environment.put("HOME", folder.toString());
    // The socket for jcmd is in /tmp, where a job could use it to read the site's keys.
    environment.put(
        "HADOOP_CLIENT_OPTS",
        System.getenv().getOrDefault("HADOOP_CLIENT_OPTS", "") + " -XX:+DisableAttachMechanism");
    site.hadoopHome().ifPresent(home -> environment.put("HADOOP_HOME", home.toString()));
    site.hadoopConfiguration()
        .ifPresent(configuration -> environment.put("HADOOP_CONF_DIR", configuration.toString()));
    String hadoop = hadoop(site, engines);
    return new Commands(
        new Command(
            List.of(hadoop, TOOL, "issue", requestFile.toString()),
            environment,
            "fetch delegation tokens for " + request.getProperty("user")),
        Command.of(
            List.of(
                "sh",
                "-c",
                IF_FOLDER_EXISTS,
                issued.toString(),
                hadoop,
                TOOL,
                "cancel",
                requestFile.toString()),
            environment));
  }

  private static Properties request(
      TaskContext task, TokenSettings site, Set<TokenService> services) throws InvalidJobException {
    String user = task.property("user.to.proxy").orElse("");
    if (!user.matches("[\\p{L}\\p{N}_.@$-]+")) {
      throw new InvalidJobException(
          "'user.to.proxy' is '%s', which is not the name of a user.".formatted(user));
    }
    if (!site.areTokensOn() || site.text("proxy.user").isEmpty()) {
      throw new InvalidJobException(
          "The job needs delegation tokens, so the site must set obtain.binary.token, proxy.keytab.location and proxy.user.");
    }
    Properties request = new Properties();
    request.putAll(
        Map.of(
            "user",
            user,
            "principal",
            site.text("proxy.user").orElseThrow(),
            "keytab",
            site.keytab().orElseThrow().toString(),
            "namenodes",
            site.text(OTHER_NAME_NODES).orElse(""),
            "job.namenodes",
            NAME_NODE_KEYS.stream()
                .flatMap(key -> task.property(key).stream())
                .collect(Collectors.joining(","))));
    if (services.contains(TokenService.HIVE_SERVER)) {
      request.setProperty(
          "hive.url",
          site.text("hive.url")
              .filter(url -> url.contains(";principal="))
              .orElseThrow(
                  () ->
                      new InvalidJobException(
                          "The site gives jobs delegation tokens, so its own setting hive.url must name this HiveServer2 and its principal.")));
    }
    if (services.contains(TokenService.HIVE_METASTORE)) {
      request.setProperty("metastore", "true");
    }
    return request;
  }

  private static List<String> hiveClassPath(
      TokenSettings site, Set<TokenService> services, EngineSource engines)
      throws InvalidJobException, IOException {
    if (services.isEmpty()) {
      return List.of();
    }
    if (site.hiveHome().isPresent()) {
      return List.of(
          site.hiveConfiguration().orElseThrow().toString(),
          site.hiveHome().get().resolve("lib/*").toString());
    }
    if (services.contains(TokenService.HIVE_METASTORE)) {
      throw new InvalidJobException(
          "A token for Hive's metastore needs the site's Hive. Set hive.home, or HIVE_HOME for the server.");
    }
    return List.of(engines.get("hive-jdbc").classPath().toString());
  }

  private static String hadoop(TokenSettings site, EngineSource engines)
      throws InvalidJobException, IOException {
    Optional<String> own =
        site.hadoopHome().map(home -> home.resolve("bin/hadoop").toString()).or(site::hadoopOnPath);
    return own.isPresent()
        ? own.get()
        : engines.get("hadoop").home().resolve("bin/hadoop").toString();
  }
}
