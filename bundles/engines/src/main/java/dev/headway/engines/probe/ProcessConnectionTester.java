package dev.headway.engines.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.ConnectionProbe;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.connection.ConnectionParts;
import dev.headway.internal.connection.ConnectionTester;
import dev.headway.internal.io.Folders;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.internal.s3.S3Connection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs the command of the first {@link ConnectionProbe} that knows a connection's URL. */
@Component
public final class ProcessConnectionTester implements ConnectionTester {
  /** With the download of a driver included, a test ends before its client gives up. */
  private static final Duration TIMEOUT = Duration.ofSeconds(50);

  private static final int MAX_OUTPUT_BYTES = 1 << 20;

  private final Settings settings;
  private final Engines engines;
  private final BundleContext context;

  @Activate
  public ProcessConnectionTester(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference Engines engines,
      BundleContext context) {
    this.settings = settings;
    this.engines = engines;
    this.context = context;
  }

  @Override
  public Result test(ConnectionSettings connection) {
    Optional<S3Connection> bucket = S3Connection.of(connection);
    if (bucket.isPresent()) {
      return list(bucket.get());
    }
    Result result;
    try {
      // The folder gets the password, so it is in the part of the home that is hidden from jobs.
      Path folder =
          Files.createTempDirectory(
              Files.createDirectories(settings.state().resolve("uploads")), "probe-");
      try {
        result = probe(connection, new ProbeContext(settings, engines, folder));
      } finally {
        Folders.deleteRecursively(folder);
      }
    } catch (InvalidJobException | IOException e) {
      result = new Result(false, String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw RefusedException.unavailable("The server is stopping.", e);
    }
    return new Result(result.works(), ConnectionParts.masks(connection).apply(result.message()));
  }

  /** The server itself lists a bucket for its conditions, so it tests one in the same way. */
  private Result list(S3Connection connection) {
    try (ObjectStore store = ObjectStore.Factory.ofBundle(context).open(connection.access())) {
      boolean isEmpty =
          store.list(connection.scope().resolve(""), Optional.empty()).keys().isEmpty();
      return new Result(
          true,
          "%s can be listed%s.".formatted(connection.scope(), isEmpty ? ", and is empty" : ""));
    } catch (IOException e) {
      return new Result(false, String.valueOf(e.getMessage()));
    }
  }

  private Result probe(ConnectionSettings connection, ProbeContext files)
      throws InvalidJobException, IOException, InterruptedException {
    Command command =
        commandFor(connection, files)
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "Headway can test a connection whose URL starts with jdbc:, http://, https:// or s3://. Jobs can still use the parts of this one."));
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    for (Command installer : files.installers()) {
      Result installed = run(installer, files.scratchDirectory(), deadline);
      if (!installed.works()) {
        return new Result(
            false,
            "The driver could not be fetched. Try '%s' on the server. %s"
                .formatted(installer.display(), installed.message()));
      }
    }
    return run(command, files.scratchDirectory(), deadline);
  }

  /**
   * The probes are looked up for each test, so that no replaced bundle is kept in memory. The
   * newest one comes first.
   */
  private Optional<Command> commandFor(ConnectionSettings connection, ProbeContext files)
      throws InvalidJobException, IOException {
    for (ServiceReference<ConnectionProbe> reference : probes()) {
      ConnectionProbe probe = context.getService(reference);
      try {
        Optional<Command> command =
            probe == null ? Optional.empty() : probe.probe(connection, files);
        if (command.isPresent()) {
          return command;
        }
      } finally {
        context.ungetService(reference);
      }
    }
    return Optional.empty();
  }

  private List<ServiceReference<ConnectionProbe>> probes() {
    try {
      return context.getServiceReferences(ConnectionProbe.class, null).stream().sorted().toList();
    } catch (InvalidSyntaxException e) {
      throw new AssertionError(e);
    }
  }

  private static Result run(Command command, Path folder, long deadline)
      throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command.arguments())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("HEADWAY_"));
    builder.environment().putAll(command.environment());
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return new Result(
            false, "There was no answer within %s.".formatted(Durations.format(TIMEOUT)));
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
    try (InputStream in = Files.newInputStream(output)) {
      String lastLine =
          new String(in.readNBytes(MAX_OUTPUT_BYTES), UTF_8)
              .strip()
              .lines()
              .reduce((earlier, later) -> later)
              .orElse("");
      return new Result(
          process.exitValue() == 0, lastLine.replaceFirst("^\\p{Cntrl}?headway ERROR ", ""));
    }
  }
}
