package dev.headway.cli.cluster;

import dev.headway.api.cluster.BundleJson;
import dev.headway.api.cluster.TypeSource;
import dev.headway.api.cluster.WorkerJson;
import dev.headway.api.json.None;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import dev.headway.internal.worker.JobTypeSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway install}. */
@Command(
    name = "install",
    header = "Install a job-type bundle on all workers.",
    description = {
      "",
      "Reports the result on each worker, and exits with 1 unless all of them offer the bundle. A worker that is disconnected gets it when it reconnects. With no JAR, lists the installed bundles.",
      ""
    })
public final class InstallCommand extends ClientCommand {
  private static final Duration WORKER_TIMEOUT = Duration.ofSeconds(45);

  /**
   * Before this time has passed, a refusal that a worker reports may still refer to the previous
   * jar.
   */
  private static final Duration SETTLE_TIME = Duration.ofSeconds(3);

  private static final String OFFERS = "It offers ";
  private static final String STILL_OFFERS = "It still offers ";
  private static final String CLUSTER_SUFFIX = ".cluster.jar";

  @Parameters(arity = "0..1", paramLabel = "JAR")
  @Nullable Path jar;

  @Option(
      names = "--remove",
      paramLabel = "NAME",
      description =
          "Uninstall every version of the bundle with that symbolic name from all workers.")
  @Nullable String removed;

  @Option(
      names = "--roll-back",
      paramLabel = "NAME",
      description =
          "Roll the bundle of that name back, on all workers, to the jar that it replaced.")
  @Nullable String rolledBack;

  @Override
  protected int run() throws IOException, InterruptedException {
    if (Stream.of(jar, removed, rolledBack).filter(Objects::nonNull).count() > 1) {
      throw RefusedException.invalid("Give only one of JAR, --remove and --roll-back.");
    }
    if (removed != null) {
      return remove(removed);
    }
    if (rolledBack != null) {
      client().send("POST", ApiClient.path("bundles", rolledBack, "roll-back"));
      return print("Rolled " + rolledBack + " back to the jar that it replaced.");
    }
    if (jar == null) {
      return printTable(
          client().list("/bundles", BundleJson.class),
          List.of("NAME", "SHA-1"),
          bundle -> List.of(bundle.name(), bundle.sha1()));
    }
    if (!Files.isRegularFile(jar)) {
      throw RefusedException.notFound("There is no file %s.".formatted(jar));
    }
    BundleJson bundle = client().uploadBundle(jar);
    String name = bundle.name();
    String version = versionOf(jar);
    Map<String, String> outcomes =
        awaitWorkers(
            (worker, isSettled) -> installation(worker, name, version, isSettled),
            "It has not installed the bundle yet.");
    report(bundle, "Installed " + name + ".", outcomes);
    if (outcomes.values().stream().allMatch(outcome -> outcome.startsWith(OFFERS))) {
      return ExitCode.OK;
    }
    errors()
        .println(
            "It stays installed until: headway install %s %s"
                .formatted(bundle.earlierSha1().isEmpty() ? "--remove" : "--roll-back", name));
    return ExitCode.SOFTWARE;
  }

  private int remove(String name) throws IOException, InterruptedException {
    client().send("DELETE", ApiClient.path("bundles", name));
    Map<String, String> outcomes =
        awaitWorkers(
            (worker, isSettled) -> removal(worker, name),
            "It has not received the change yet, and will remove the bundle when it does.");
    report(new None(), "Removed " + name + ".", outcomes);
    return outcomes.values().stream().anyMatch(outcome -> outcome.startsWith(STILL_OFFERS))
        ? ExitCode.SOFTWARE
        : ExitCode.OK;
  }

  private void report(Record reply, String headline, Map<String, String> outcomes) {
    print(
        reply,
        Stream.concat(
                Stream.of(headline),
                outcomes.entrySet().stream()
                    .map(worker -> worker.getKey() + ": " + worker.getValue()))
            .toList());
  }

  private static String versionOf(Path file) throws IOException {
    try (JarFile bundle = new JarFile(file.toFile())) {
      return Version.parseVersion(
              bundle.getManifest().getMainAttributes().getValue("Bundle-Version"))
          .toString();
    } catch (IllegalArgumentException malformed) {
      // The workers will report the malformed version.
      return "";
    }
  }

  private Map<String, String> awaitWorkers(
      BiFunction<WorkerJson, Boolean, Optional<String>> outcomeOf, String ifUnknown)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      Thread.sleep(300);
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      Map<String, String> outcomes = new TreeMap<>();
      List<WorkerJson> workers = client().list("/workers", WorkerJson.class);
      for (WorkerJson worker : workers) {
        outcomeOf
            .apply(worker, waited.compareTo(SETTLE_TIME) > 0)
            .or(
                () ->
                    Optional.of(ifUnknown)
                        .filter(
                            any ->
                                waited.compareTo(WORKER_TIMEOUT) > 0
                                    || worker.note().equals(Optional.of("is silent"))))
            .ifPresent(outcome -> outcomes.put(worker.id(), outcome));
      }
      if (outcomes.size() == workers.size()) {
        return outcomes;
      }
    }
  }

  private static Optional<String> removal(WorkerJson worker, String name) {
    List<TypeSource> sources =
        worker.sources().stream().filter(source -> source.name().equals(name)).toList();
    if (sources.stream().anyMatch(source -> source.note().endsWith(name + CLUSTER_SUFFIX))) {
      return Optional.empty();
    }
    for (TypeSource source : sources) {
      if (source.state() == JobTypeSource.State.ACTIVE) {
        return Optional.of(
            "%s%s, from a jar that was put in its own home: %s"
                .formatted(STILL_OFFERS, TableCells.text(source.types()), source.note()));
      }
    }
    return Optional.of(
        sources.stream().anyMatch(source -> source.state() == JobTypeSource.State.DRAINING)
            ? "It no longer offers it. The jobs that are running finish on it."
            : "It no longer offers it.");
  }

  private static Optional<String> installation(
      WorkerJson worker, String name, String version, boolean isSettled) {
    for (TypeSource source : worker.sources()) {
      boolean isThis = source.name().equals(name) && source.version().equals(version);
      if (isThis && source.state() == JobTypeSource.State.ACTIVE) {
        return Optional.of(OFFERS + TableCells.text(source.types()) + ".");
      }
      if (isSettled
          && source.state() == JobTypeSource.State.REFUSED
          && source.name().equals(name + CLUSTER_SUFFIX)) {
        return Optional.of("It refuses it. " + source.note());
      }
      if (isSettled && isThis) {
        return Optional.of(
            "It has the bundle, but prefers another version that is in its own home.");
      }
    }
    return Optional.empty();
  }
}
