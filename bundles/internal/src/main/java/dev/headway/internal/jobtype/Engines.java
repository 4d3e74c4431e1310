package dev.headway.internal.jobtype;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** The engines that Headway can fetch, for a site that has none of its own. */
@ProviderType
public interface Engines {
  /** Lists the engines by name, each with its location in the cache that the settings name. */
  List<Engine> list(Settings settings);

  /** Returns the folder that holds all fetched engines. */
  Path cache(Settings settings);

  /** A command that installs an engine and prints its progress. Any number may run at once. */
  Command installer(Engine engine, Settings settings) throws IOException;

  /**
   * Returns the path of the engine's class-data archive for a Java installation, whether or not it
   * has been made. Returns empty if the engine has no list of classes to archive.
   */
  Optional<Path> classArchive(Engine engine, Path javaHome) throws IOException;

  /**
   * A command that makes the {@link #classArchive} of an installed engine. It runs that Java
   * outside any confinement, so a job must not choose it. Any number may run at once.
   */
  Command archiver(Engine engine, Path javaHome) throws IOException;
}
