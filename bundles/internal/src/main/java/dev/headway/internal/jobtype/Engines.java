package dev.headway.internal.jobtype;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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
}
