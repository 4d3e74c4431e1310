package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
      "Says how each worker has taken it, and exits with 1 unless all offer it. One that is away gets it when it returns. With no JAR, it lists what is installed.",
      ""
    })
final class InstallCommand extends ClientCommand {
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  /** Until then, a refusal may be that of the jar before. */
  private static final Duration SETTLING = Duration.ofSeconds(3);

  private static final String OFFERS = "It offers ";

  @Parameters(arity = "0..1", paramLabel = "JAR")
  @Nullable Path jar;

  @Option(
      names = "--remove",
      paramLabel = "NAME",
      description = "Take the bundle of that symbolic name off all workers.")
  @Nullable String removed;

  @Override
  int run() throws IOException, InterruptedException {
    if (removed != null) {
      return print(
          remote().send("DELETE", Remote.path("bundles", removed), Map.of()),
          "Removed " + removed + ".");
    }
    if (jar == null) {
      return printTable(
          remote().list("/bundles"),
          List.of("NAME", "SHA-1"),
          bundle -> List.of(bundle.text("name"), bundle.text("sha1")));
    }
    if (!Files.isRegularFile(jar)) {
      throw RefusedException.notFound("There is no file %s.".formatted(jar));
    }
    Json bundle = remote().upload("/bundles", jar);
    Map<String, String> outcomes = awaitWorkers(bundle.text("name"), versionOf(jar));
    print(
        bundle,
        Stream.concat(
                Stream.of("Installed " + bundle.text("name") + "."),
                outcomes.entrySet().stream()
                    .map(worker -> worker.getKey() + ": " + worker.getValue()))
            .toList());
    if (outcomes.values().stream().allMatch(outcome -> outcome.startsWith(OFFERS))) {
      return ExitCode.OK;
    }
    errors().println("It stays installed until: headway install --remove " + bundle.text("name"));
    return ExitCode.SOFTWARE;
  }

  private static String versionOf(Path file) throws IOException {
    try (JarFile bundle = new JarFile(file.toFile())) {
      return Version.parseVersion(
              bundle.getManifest().getMainAttributes().getValue("Bundle-Version"))
          .toString();
    } catch (IllegalArgumentException malformed) {
      // The workers say so.
      return "";
    }
  }

  private Map<String, String> awaitWorkers(String name, String version)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      Thread.sleep(300);
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      Map<String, String> outcomes = new TreeMap<>();
      List<Json> workers = remote().list("/workers").list("items");
      for (Json worker : workers) {
        outcome(worker, name, version, waited.compareTo(SETTLING) > 0)
            .or(
                () ->
                    Optional.of("It has not taken it yet.")
                        .filter(
                            any ->
                                waited.compareTo(PATIENCE) > 0
                                    || worker.text("note").equals("is silent")))
            .ifPresent(outcome -> outcomes.put(worker.text("id"), outcome));
      }
      if (outcomes.size() == workers.size()) {
        return outcomes;
      }
    }
  }

  private static Optional<String> outcome(
      Json worker, String name, String version, boolean isSettled) {
    for (Json source : worker.list("sources")) {
      boolean isThis = source.text("name").equals(name) && source.text("version").equals(version);
      if (isThis && source.text("state").equals("ACTIVE")) {
        return Optional.of(OFFERS + source.joined("types") + ".");
      }
      if (isSettled
          && source.text("state").equals("REFUSED")
          && source.text("name").equals(name + ".cluster.jar")) {
        return Optional.of("It refuses it. " + source.text("note"));
      }
      if (isSettled && isThis) {
        return Optional.of("It has it, but prefers another version that is in its own home.");
      }
    }
    return Optional.empty();
  }
}
