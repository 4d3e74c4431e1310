package dev.headway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import dev.headway.internal.jobtype.BundleLocations;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.settings.EngineSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/**
 * Provides the engines that the built-in job-type bundles define in their {@code engines} folders.
 * An engine is downloaded by a child process, not by this class.
 */
@Component
public final class PinnedEngines implements Engines {
  private final BundleContext context;
  private final SortedMap<String, EngineDefinition> definitions = new TreeMap<>();

  @Activate
  public PinnedEngines(BundleContext context) {
    this.context = context;
  }

  /**
   * Reads the definitions on first use rather than at activation, because most processes need no
   * engine.
   */
  private synchronized SortedMap<String, EngineDefinition> definitions() {
    if (definitions.isEmpty()) {
      for (Bundle bundle : context.getBundles()) {
        // A drop-in can be removed at any time, so only built-in bundles define engines.
        Enumeration<String> folders =
            BundleLocations.isDropIn(bundle.getLocation())
                ? null
                : bundle.getEntryPaths("engines/");
        for (String folder : folders == null ? List.<String>of() : Collections.list(folders)) {
          EngineDefinition definition = EngineDefinition.read(bundle, folder);
          definitions.putIfAbsent(definition.name(), definition);
        }
      }
    }
    return definitions;
  }

  @Override
  public List<Engine> list(Settings settings) {
    Path cache = cache(settings);
    return definitions().values().stream().map(definition -> definition.toEngine(cache)).toList();
  }

  @Override
  public Path cache(Settings settings) {
    return EngineSettings.CACHE.from(settings).orElseGet(PinnedEngines::defaultCache);
  }

  private static Path defaultCache() {
    Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    return Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElse(home.resolve(".cache"))
        .resolve("headway/engines");
  }

  @Override
  public Command installer(Engine engine, Settings settings) throws IOException {
    Path setUp = engine.home().resolveSibling(".setup");
    Path definition = setUp.resolve(engine.home().getFileName());
    for (Map.Entry<String, byte[]> file :
        requireNonNull(definitions().get(engine.name())).files().entrySet()) {
      writeAtomically(definition.resolve(file.getKey()), file.getValue(), setUp);
    }
    String title = engine.name() + " " + engine.version();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-jar",
                installerJar(setUp).toString(),
                title,
                definition.toString(),
                engine.home().toString()));
    Optional<Path> maven = EngineSettings.MAVEN_SETTINGS.from(settings);
    if (maven.isPresent() && !Files.isRegularFile(maven.get())) {
      throw new IOException(
          "the setting headway.engine.maven.settings names %s, which is not a file."
              .formatted(maven.get()));
    }
    maven.map(Path::toString).ifPresent(arguments::add);
    return new Command(arguments, Map.of(), "headway engines install " + engine.name());
  }

  private Path installerJar(Path setUp) throws IOException {
    byte[] program = EngineDefinition.bytes(context.getBundle().getEntry("installer.jar"));
    Path jar =
        setUp.resolve("installer-" + EngineDefinition.fingerprint(List.of(program)) + ".jar");
    writeAtomically(jar, program, setUp);
    return jar;
  }

  /**
   * An archive suits only the build of Java that made it, and only jars with the same paths and
   * times. The first part of its name stands for the Java's path, and the second for the rest.
   */
  @Override
  public Optional<Path> classArchive(Engine engine, Path javaHome) throws IOException {
    if (!requireNonNull(definitions().get(engine.name())).files().containsKey("classes.gz")) {
      return Optional.empty();
    }
    Path java = javaHome.toRealPath();
    File modules = java.resolve("lib/modules").toFile();
    String name =
        fingerprint(java)
            + "-"
            + fingerprint(
                List.of(
                    modules.length(),
                    modules.lastModified(),
                    engine.home(),
                    engine.classPath().toFile().lastModified()));
    return Optional.of(engine.home().resolve("archives/" + name + ".jsa"));
  }

  private static String fingerprint(Object value) {
    return EngineDefinition.fingerprint(List.of(value.toString().getBytes(UTF_8)));
  }

  @Override
  public Command archiver(Engine engine, Path javaHome) throws IOException {
    return Command.of(
        List.of(
            Path.of(System.getProperty("java.home"), "bin/java").toString(),
            "-Xmx32m",
            "-cp",
            installerJar(engine.home().resolveSibling(".setup")).toString(),
            "dev.headway.installer.ClassArchiver",
            javaHome.toString(),
            engine.home().toString(),
            classArchive(engine, javaHome).orElseThrow().toString()),
        Map.of());
  }

  /**
   * Writes a file through a rename, because other processes may be reading or writing it at the
   * same time.
   */
  private static void writeAtomically(Path file, byte[] content, Path folder) throws IOException {
    if (file.toFile().length() != content.length || !Files.exists(file)) {
      Files.createDirectories(file.getParent());
      Files.move(
          Files.write(folder.resolve(UUID.randomUUID() + ".part"), content),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
