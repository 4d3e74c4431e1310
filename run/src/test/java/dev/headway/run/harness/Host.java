package dev.headway.run.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where a test starts its servers. */
public interface Host {
  /** The machine that runs the tests. */
  Host LOCAL =
      (folder, environment, command) ->
          new Headway(folder, environment, command.stream().map(Object::toString).toList());

  Headway start(Path folder, Map<String, String> environment, List<?> command) throws IOException;
}
