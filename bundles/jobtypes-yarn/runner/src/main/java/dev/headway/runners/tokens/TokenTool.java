package dev.headway.runners.tokens;

import static java.util.Objects.requireNonNull;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/**
 * Issues or cancels the delegation tokens of one attempt. It runs as the worker, because it needs
 * the site's keytab.
 */
public final class TokenTool {
  private static final String AUTHENTICATION = "hadoop.security.authentication";

  private final Path current;
  private final Path issued;
  private final String user;

  /** The sources, by the suffix of their files in {@link #issued}. */
  private final Map<String, TokenSource> sources = new LinkedHashMap<>();

  /**
   * The arguments are {@code issue} or {@code cancel}, and the path of a properties file with the
   * request.
   */
  public static void main(String[] arguments) {
    Runner.runAndExit(
        () -> {
          Properties request = new Properties();
          try (InputStream in = Files.newInputStream(Paths.get(arguments[1]))) {
            request.load(in);
          }
          TokenTool tool = new TokenTool(request);
          if (arguments[0].equals("issue")) {
            tool.issue();
          } else {
            tool.cancel();
          }
        });
  }

  private TokenTool(Properties request) throws IOException, JobFailure {
    current = Paths.get(request.getProperty("file"));
    issued = Paths.get(request.getProperty("issued"));
    user = request.getProperty("user");
    Configuration configuration = new Configuration();
    boolean isSecure = configuration.getTrimmed(AUTHENTICATION, "").equalsIgnoreCase("kerberos");
    // A site may use Kerberos for Hive alone, and have no Hadoop configuration.
    configuration.set(AUTHENTICATION, "kerberos");
    logIn(configuration, request.getProperty("principal"), request.getProperty("keytab"));
    if (isSecure) {
      sources.put(
          ".hadoop",
          new HadoopTokens(
              user, request.getProperty("namenodes"), request.getProperty("job.namenodes")));
    }
    if (request.containsKey("hive.url")) {
      sources.put(".hiveserver", new HiveServerTokens(user, request.getProperty("hive.url")));
    }
    if (request.containsKey("metastore")) {
      sources.put(".metastore", new MetastoreTokens(user));
    }
  }

  private static void logIn(Configuration configuration, String principal, String keytab)
      throws JobFailure {
    if (!Files.isReadable(Paths.get(keytab))) {
      throw new JobFailure(
          "The site's proxy.keytab.location is " + keytab + ", which cannot be read.");
    }
    try {
      UserGroupInformation.setConfiguration(configuration);
      UserGroupInformation.loginUserFromKeytab(principal, keytab);
    } catch (IOException | IllegalArgumentException e) {
      throw new JobFailure(
          "The site could not log in as "
              + principal
              + " (proxy.user) with the keytab "
              + keytab
              + ": "
              + Runner.describe(e)
              + ". 'klist -k' lists the principals of a keytab.");
    }
  }

  private void issue() throws IOException, JobFailure {
    Credentials all = new Credentials();
    for (Map.Entry<String, TokenSource> source : sources.entrySet()) {
      Credentials own = new Credentials();
      try {
        source.getValue().issue(own);
      } catch (Exception | LinkageError e) {
        throw new JobFailure(
            source.getValue().name()
                + " gave no delegation token for "
                + user
                + ": "
                + Runner.describe(e));
      } finally {
        if (own.numberOfTokens() > 0) {
          write(own, Files.createDirectories(issued).resolve(UUID.randomUUID() + source.getKey()));
        }
      }
      all.addAll(own);
    }
    write(all, current);
    if (sources.isEmpty()) {
      System.out.println(
          "No token is needed, because the site's Hadoop configuration does not use Kerberos. If the cluster does, name its configuration in the setting hadoop.conf.dir.");
      return;
    }
    System.out.println(
        "Delegation tokens for "
            + user
            + ": "
            + all.getAllTokens().stream()
                .map(token -> token.getKind().toString())
                .sorted()
                .collect(Collectors.toList()));
  }

  /** Writes through a rename, so that a process which starts meanwhile reads a whole file. */
  private static void write(Credentials credentials, Path file) throws IOException {
    Path draft = file.resolveSibling("draft");
    try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(draft))) {
      credentials.writeTokenStorageToStream(out);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Cancels the tokens side by side, so that a service which is down does not keep the others'
   * tokens valid.
   */
  private void cancel() throws IOException, InterruptedException, JobFailure {
    ExecutorService threads = Executors.newCachedThreadPool();
    Map<Future<?>, Token<?>> calls = new LinkedHashMap<>();
    for (Map.Entry<String, TokenSource> source : sources.entrySet()) {
      for (Token<?> token : issuedBy(source.getKey())) {
        calls.put(
            threads.submit(
                () -> {
                  source.getValue().cancel(token);
                  return token;
                }),
            token);
      }
    }
    Set<String> failures = new LinkedHashSet<>();
    for (Map.Entry<Future<?>, Token<?>> call : calls.entrySet()) {
      try {
        call.getKey().get();
      } catch (ExecutionException e) {
        if (!isUnknownToken(e)) {
          failures.add(
              call.getValue().getKind() + ": " + Runner.describe(requireNonNull(e.getCause())));
        }
      }
    }
    if (!failures.isEmpty()) {
      throw new JobFailure(String.join("; ", failures));
    }
  }

  private List<Token<?>> issuedBy(String suffix) throws IOException {
    List<Token<?>> tokens = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(issued, "*" + suffix)) {
      for (Path file : files) {
        Credentials credentials = new Credentials();
        try (DataInputStream in = new DataInputStream(Files.newInputStream(file))) {
          credentials.readTokenStorageStream(in);
        }
        tokens.addAll(credentials.getAllTokens());
      }
    }
    return tokens;
  }

  /**
   * Whether the token has expired or was cancelled before. Each service wraps that error in a class
   * of its own, so only the text shows it.
   */
  private static boolean isUnknownToken(Throwable thrown) {
    return String.valueOf(thrown.getMessage()).contains("Token not found")
        || (thrown.getCause() != null && isUnknownToken(thrown.getCause()));
  }
}
