package dev.headway.kafka;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Engine;
import dev.headway.internal.io.Folders;
import dev.headway.internal.jobtype.Engines;
import dev.headway.kafka.reader.ReaderProtocol;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Bundle;

/** Fetches Kafka's client if necessary, and starts the reader. */
record ReaderLauncher(
    Settings settings, Engines engines, Bundle bundle, Map<String, String> clientProperties) {
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xmx512m",
          "-XX:+UseSerialGC",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:-UsePerfData",
          // The socket for jcmd is in /tmp, where a job could use it to read the credentials.
          "-XX:+DisableAttachMechanism");

  ReaderProcess start() throws IOException, InterruptedException {
    Engine engine =
        engines.list(settings).stream()
            .filter(any -> any.name().equals("kafka"))
            .findFirst()
            .orElseThrow();
    if (!engine.isInstalled()) {
      install(engine);
    }
    Path folder = Files.createDirectories(settings.state().resolve("kafka"));
    List<String> command =
        new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin/java").toString()));
    command.addAll(JVM_OPTIONS);
    // The process runs in the home, so that a relative path in the client's properties starts
    // there.
    Path home = settings.home();
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            engine.classPath() + File.pathSeparator + home.relativize(extractClasses(folder)),
            ReaderProtocol.class.getPackageName() + ".ReaderMain"));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("HEADWAY_"));
    return new ReaderProcess(builder.start(), new ReaderProtocol.Setup(clientProperties));
  }

  private void install(Engine engine) throws IOException, InterruptedException {
    Path log = Files.createDirectories(settings.state().resolve("kafka")).resolve("install.log");
    Process installer =
        new ProcessBuilder(engines.installer(engine, settings).arguments())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      if (installer.waitFor() != 0) {
        throw new IOException(Files.readString(log).strip());
      }
    } finally {
      installer.destroy();
    }
  }

  /**
   * The folder is emptied first, because the client unpacks its native libraries there at each
   * start.
   */
  private Path extractClasses(Path folder) throws IOException {
    Folders.deleteRecursively(folder);
    Path classes = folder.resolve("classes");
    for (URL entry :
        Collections.list(
            bundle.findEntries(
                ReaderProtocol.class.getPackageName().replace('.', '/'), "*.class", false))) {
      Path file = classes.resolve(entry.getPath().substring(1));
      Files.createDirectories(file.getParent());
      try (InputStream in = entry.openStream()) {
        Files.copy(in, file);
      }
    }
    return classes;
  }
}
