package dev.headway.jobtypes.hive;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TokenService;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.HadoopCredentials;
import dev.headway.jobtypes.kit.HadoopJvm;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A HiveServer2, and how to log in to it. */
record HiveServer(String url, Optional<String> user, Optional<String> password, int loginSeconds) {
  static final String URL = "hive.url";
  static final String USER = "hive.user";
  static final String PASSWORD = "hive.password";
  static final String TIMEOUT = "hive.login.timeout";

  private static final String PROXY_USER = "hive.server2.proxy.user";

  /**
   * The form of a valid URL. It requires a host, because without one the driver would start an
   * embedded Hive.
   */
  private static final Pattern URL_PATTERN =
      Pattern.compile("(?s)(jdbc:hive2://[^/;?#@\\s]+)((?:[/;][^?#]*)?)((?:[?#].*)?)");

  static Optional<HiveServer> of(TaskContext task) throws InvalidJobException {
    // A project from Azkaban may have a variable of this name, which holds something like a URL.
    Optional<ConnectionSettings> connection =
        task.property(ConnectionSettings.KEY).filter(ConnectionSettings::isName).isPresent()
            ? task.connection()
            : Optional.empty();
    if (connection.isPresent()) {
      return Optional.of(of(connection.get(), loginSeconds(task)));
    }
    Optional<String> url = task.property(URL).or(() -> task.setting(URL));
    if (url.isEmpty()) {
      return Optional.empty();
    }
    if (!URL_PATTERN.matcher(url.get()).matches()) {
      // The message does not quote the URL, which may contain a password.
      throw new InvalidJobException(
          "'%s' must look like jdbc:hive2://host:10000/database.".formatted(URL));
    }
    // A job must not be able to have the site's password sent to a server of its own choosing.
    boolean asSite = url.equals(task.setting(URL)) && task.property(USER).isEmpty();
    Map<String, String> source = asSite ? task.settings() : task.properties();
    return Optional.of(
        new HiveServer(
            url.get(),
            asSite ? task.setting(USER) : task.property(USER),
            Optional.ofNullable(source.get(PASSWORD)),
            loginSeconds(task)));
  }

  private static HiveServer of(ConnectionSettings connection, int loginSeconds)
      throws InvalidJobException {
    if (!URL_PATTERN.matcher(connection.url()).matches()) {
      throw new InvalidJobException(
          "The connection %s is not for Hive: its URL must look like jdbc:hive2://host:10000/database. If the job inherits the key, give it an empty 'connection'."
              .formatted(connection.name()));
    }
    return new HiveServer(
        connection.url(),
        Optional.of(connection.user()).filter(user -> !user.isEmpty()),
        Optional.of(connection.password()).filter(password -> !password.isEmpty()),
        loginSeconds);
  }

  private static int loginSeconds(TaskContext task) throws InvalidJobException {
    String text = task.property(TIMEOUT).or(() -> task.setting(TIMEOUT)).orElse("60");
    if (!text.matches("[1-9]\\d{0,5}")) {
      throw new InvalidJobException(
          "'%s' is '%s'. It must be a whole number of seconds, such as 60."
              .formatted(TIMEOUT, text));
    }
    return Integer.parseInt(text);
  }

  /**
   * Returns the URL with the proxy user added. The driver accepts a proxy user only among the URL's
   * session settings, which come before any ? or #.
   */
  String urlWithProxyUser(String proxyUser) throws InvalidJobException {
    if (!proxyUser.matches("[\\p{L}\\p{N}_.@$-]+")) {
      throw new InvalidJobException(
          "'user.to.proxy' is '%s', which is not the name of a user.".formatted(proxyUser));
    }
    if (url.contains(PROXY_USER)) {
      throw new InvalidJobException(
          "'%s' may not set %s here: the site sets it from the job's 'user.to.proxy'."
              .formatted(URL, PROXY_USER));
    }
    MatchResult parts = URL_PATTERN.matcher(url).results().findFirst().orElseThrow();
    String session = parts.group(2).replaceFirst("^/?", "/").replaceFirst(";$", "");
    return parts.group(1) + session + ";" + PROXY_USER + "=" + proxyUser + parts.group(3);
  }

  private String urlFor(TaskContext task, HadoopCredentials credentials)
      throws InvalidJobException {
    if (credentials.hasTokens() && url.contains(";principal=")) {
      task.delegationTokens(Set.of(TokenService.HIVE_SERVER));
      // The driver tries Kerberos whenever the URL has a principal.
      return url.replaceAll(";auth=[^;?#]*", "")
          .replaceFirst(";principal=[^;?#]*", ";auth=delegationToken");
    }
    // Tokens alone do not mean that the login to a server without Kerberos may impersonate.
    Optional<String> proxyUser =
        credentials
            .proxyUser()
            .filter(user -> PropertyValues.isTrue(task.setting("azkaban.should.proxy")));
    return proxyUser.isPresent() ? urlWithProxyUser(proxyUser.get()) : url;
  }

  /**
   * Returns the commands that run the job on this server. If the site has a Hive installation, its
   * JDBC driver is used, because that matches the release of the site's server.
   */
  List<Command> commands(TaskContext task, HiveJob job, Optional<Path> installation)
      throws InvalidJobException, IOException {

    Map<String, String> destination = new HashMap<>();
    destination.put("url", urlFor(task, HadoopCredentials.of(task)));
    destination.put("login.seconds", String.valueOf(loginSeconds));
    user.ifPresent(name -> destination.put("driver.user", name));
    password.ifPresent(secret -> destination.put("driver.password", secret));
    List<String> runner = job.runnerArguments(task, destination);
    List<Command> commands;
    if (installation.isPresent()) {
      List<String> classPath =
          new ArrayList<>(
              List.of(
                  Jvm.runnersJar(task).toString(), installation.get().resolve("lib/*").toString()));
      classPath.addAll(Jvm.classPath(task));
      classPath.addAll(Jvm.siteClassPath(task));
      commands = HadoopJvm.commands(task, classPath, runner);
    } else {
      HadoopCluster cluster = HadoopCluster.of(task, Map.of());
      commands =
          cluster.run(
              RunnerJvm.arguments(
                  task,
                  JobJvm.cold(task),
                  List.of("-XX:TieredStopAtLevel=1"),
                  Jvm.DEFAULT_XMX,
                  List.of(cluster.configuration(), task.engine("hive-jdbc").classPath()),
                  runner),
              Map.of());
    }
    return commands.stream().map(HiveServer::withoutProxyVariable).toList();
  }

  /**
   * Removes HADOOP_PROXY_USER from a command. The server impersonates the proxy user; a client that
   * did so itself would have no Kerberos ticket.
   */
  static Command withoutProxyVariable(Command command) {
    Map<String, String> environment = new HashMap<>(command.environment());
    environment.remove("HADOOP_PROXY_USER");
    return new Command(command.arguments(), environment, command.display());
  }

  @Override
  public String toString() {
    return "HiveServer[its URL and its password are secret]";
  }
}
