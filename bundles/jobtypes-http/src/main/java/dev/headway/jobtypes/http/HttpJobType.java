package dev.headway.jobtypes.http;

import static dev.headway.core.jobtype.PropertyDescription.optional;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Durations;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.CommandContext;
import dev.headway.core.jobtype.ConnectionProbe;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.jobtypes.kit.Alternatives;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.RequestFile;
import dev.headway.jobtypes.kit.StockJobType;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** The type {@code http}: one request, from a process on a worker. */
@Component(
    immediate = true,
    service = {JobType.class, ProjectValidator.class, ConnectionProbe.class})
public final class HttpJobType extends StockJobType implements ConnectionProbe {
  static final String URL = "url";
  static final String BODY = "body";
  private static final String BODY_FILE = "body.file";
  private static final String METHOD = "method";
  private static final String HEADER = "header.";
  private static final String STATUS = "expected.status";
  private static final String RESPONSE_FILE = "response.file";
  private static final String CONTENT_TYPE = "Content-Type";
  private static final String NEEDS_URL =
      "A job of type http needs the property 'url', or a 'connection'.";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(30);

  public HttpJobType() {
    super(
        new JobTypeDescription(
            "http",
            "Sends an HTTP request. The members of a JSON reply become its outputs.",
            Stream.concat(
                    Stream.of(
                        new PropertyDescription(
                            URL,
                            "The URL, or with a connection a path below its URL. The values of ${...} are percent-encoded.",
                            false,
                            true),
                        optional(
                            ConnectionSettings.KEY,
                            "The name of a connection, which gives the server and the credentials."),
                        optional(
                            METHOD, "Such as PUT or DELETE. Default: GET, or POST with a body"),
                        optional("query.K", "The URL's parameter K."),
                        optional(HEADER + "K", "The header K."),
                        new PropertyDescription(
                            BODY,
                            "The body. The values of ${...} are escaped for JSON, XML or a form.",
                            false,
                            true),
                        optional(BODY_FILE, "A file to send as the body, as it is."),
                        optional(
                            STATUS,
                            "The statuses that count as success, such as 200, 404 or 3xx. Default: 2xx"),
                        optional(RESPONSE_FILE, "The file that gets the body of the reply."),
                        optional("timeout", "How long the request may take. Default: 5m")),
                    Jvm.TUNING.stream())
                .toList(),
            false,
            true));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    Optional<ConnectionSettings> connection = task.connection();
    if (connection.isPresent() && !RequestUrl.isHttp(connection.get().url())) {
      throw new InvalidJobException(
          "The connection %s is not for HTTP: its URL must start with https:// or http://. If the job inherits the key, give it an empty 'connection'."
              .formatted(connection.get().name()));
    }
    if (connection.isEmpty() && task.property(URL).isEmpty()) {
      throw new InvalidJobException(NEEDS_URL);
    }
    Template template = new Template(task.properties());
    URI url = RequestUrl.of(task, connection, template);
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (connection.isPresent()) {
      headers.putAll(authorization(connection.get(), template));
    }
    task.propertiesUnder(HEADER).forEach((name, value) -> headers.put(name, value.strip()));
    Map<String, String> request = new HashMap<>();
    addBody(task, template, headers, request);
    String method =
        method(task.property(METHOD).orElse(request.containsKey(BODY_FILE) ? "POST" : "GET"));
    request.putAll(Map.of(METHOD, method, STATUS, statuses(task.property(STATUS).orElse("2xx"))));
    task.property(RESPONSE_FILE).ifPresent(name -> request.put(RESPONSE_FILE, name));
    // The worker enforces the job's own timeout.
    if (task.property("timeout").flatMap(Durations::parse).isEmpty()) {
      request.put("seconds", String.valueOf(DEFAULT_TIMEOUT.toSeconds()));
    }
    // The URL is shown as it is written, because an encoded secret would not be masked.
    String display =
        "%s %s%s"
            .formatted(
                method,
                task.property(URL).orElse("/"),
                connection.map(used -> " on the connection " + used.name()).orElse(""));
    return List.of(
        new Command(
            runner(
                task, Jvm.options(task, "16M", Jvm.DEFAULT_XMX), url, headers, template, request),
            Jvm.environment(task),
            display));
  }

  private static void addBody(
      TaskContext task, Template template, Map<String, String> headers, Map<String, String> request)
      throws InvalidJobException, IOException {
    if (task.property(BODY).isEmpty() && task.property(BODY_FILE).isEmpty()) {
      return;
    }
    if (Alternatives.choose(task, List.of(BODY, BODY_FILE)).equals(BODY)) {
      String type =
          headers.computeIfAbsent(CONTENT_TYPE, any -> RequestBodyText.typeOf(task.required(BODY)));
      request.put(
          BODY_FILE,
          Files.writeString(
                  task.scratchDirectory().resolve("body"),
                  RequestBodyText.fill(template, task.required(BODY), type))
              .toString());
    } else {
      Path file = PropertyValues.file(task, BODY_FILE, task.required(BODY_FILE));
      headers.putIfAbsent(
          CONTENT_TYPE,
          file.toString().endsWith(".json") ? "application/json" : "application/octet-stream");
      request.put(BODY_FILE, file.toString());
    }
  }

  private static Map<String, String> authorization(
      ConnectionSettings connection, Template template) {
    if (connection.user().isEmpty()) {
      return connection.password().isEmpty()
          ? Map.of()
          : Map.of("Authorization", "Bearer " + connection.password().strip());
    }
    String credentials = connection.user() + ":" + connection.password();
    return Map.of(
        "Authorization",
        "Basic "
            + template.escaped(
                credentials, Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8))));
  }

  /**
   * The runner uses the worker's own Java, because a site's engines may use one that has no HTTP
   * client.
   */
  private static List<String> runner(
      CommandContext context,
      List<String> options,
      URI url,
      Map<String, String> headers,
      Template template,
      Map<String, String> values)
      throws InvalidJobException, IOException {
    Map<String, String> request = new HashMap<>(values);
    request.put(URL, url.toASCIIString());
    for (Map.Entry<String, String> header : headers.entrySet()) {
      checkHeader(header.getKey(), header.getValue());
      request.put(HEADER + header.getKey(), header.getValue());
    }
    template
        .originals()
        .forEach((escaped, original) -> request.put("escaped." + escaped, original));
    JobJvm jvm = JobJvm.cold(context);
    List<String> command =
        Jvm.requestRunner(
            jvm,
            Path.of(System.getProperty("java.home")),
            Stream.concat(Stream.of("-XX:TieredStopAtLevel=1"), options.stream()).toList(),
            List.of(),
            "http.HttpRunner");
    return jvm.command(Command.of(command, Map.of()), RequestFile.write(context, request))
        .arguments();
  }

  private static void checkHeader(String name, String value) throws InvalidJobException {
    if (!name.matches("[\\w!#$%&'*+.^`|~-]+")
        || name.matches("(?i)host|connection|content-length|expect|upgrade|transfer-encoding")) {
      throw new InvalidJobException("A job cannot set a header named '%s'.".formatted(name));
    }
    if (!value.matches("[\\t\\x20-\\x7e]*")) {
      throw new InvalidJobException(
          "The header %s has a line break or a character outside ASCII, which HTTP cannot carry there. Send the value in the URL or the body."
              .formatted(name));
    }
  }

  private static String method(String text) throws InvalidJobException {
    if (!text.matches("(?i)get|head|post|put|patch|delete|options")) {
      throw new InvalidJobException(
          "'method' is '%s'. Write GET, HEAD, POST, PUT, PATCH, DELETE or OPTIONS."
              .formatted(text));
    }
    return text.toUpperCase(Locale.ROOT);
  }

  private static String statuses(String text) throws InvalidJobException {
    List<String> statuses = List.of(text.toLowerCase(Locale.ROOT).split("[,\\s]+"));
    if (statuses.isEmpty()
        || !statuses.stream().allMatch(status -> status.matches("[2-5](?:\\d\\d|xx)"))) {
      throw new InvalidJobException(
          "'%s' is '%s'. Write statuses such as 200, 404 or 3xx, with commas between them."
              .formatted(STATUS, text));
    }
    return String.join(", ", statuses);
  }

  @Override
  public Optional<Command> probe(ConnectionSettings connection, CommandContext context)
      throws InvalidJobException, IOException {
    if (!RequestUrl.isHttp(connection.url())) {
      return Optional.empty();
    }
    Template template = new Template(Map.of());
    return Optional.of(
        Command.of(
            runner(
                context,
                List.of("-Xmx" + Jvm.DEFAULT_XMX),
                RequestUrl.parse(connection.url()),
                authorization(connection, template),
                template,
                Map.of(
                    METHOD,
                    "GET",
                    STATUS,
                    "2xx",
                    "probe",
                    "true",
                    "seconds",
                    String.valueOf(PROBE_TIMEOUT.toSeconds()))),
            Map.of("LC_ALL", "C.UTF-8")));
  }

  @Override
  protected Stream<Optional<Finding>> check(EffectiveJobProperties job, ProjectDefinition project) {
    boolean hasConnection = job.find(ConnectionSettings.KEY).isPresent();
    return Stream.of(
        Optional.of(Finding.error(job.job().location(), NEEDS_URL))
            .filter(any -> !hasConnection && job.find(URL).isEmpty()),
        job.checkValue(URL, RequestUrl::parse).filter(any -> !hasConnection),
        job.checkAsWritten(URL, text -> Template.refuseExpression(URL, text)),
        job.checkAsWritten(BODY, text -> Template.refuseExpression(BODY, text)),
        job.checkOneOf(List.of(BODY, BODY_FILE)).filter(any -> job.find(BODY).isPresent()),
        job.checkValue(METHOD, HttpJobType::method),
        job.checkValue(STATUS, HttpJobType::statuses));
  }
}
