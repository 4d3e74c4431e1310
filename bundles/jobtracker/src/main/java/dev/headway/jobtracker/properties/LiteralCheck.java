package dev.headway.jobtracker.properties;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.secret.Masks;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.Run;
import java.util.Map;
import java.util.Set;

/**
 * Finds out whether a job's properties are plain text that asks nothing of a worker. It errs on the
 * side of no, and also counts values that a later level replaces.
 */
final class LiteralCheck implements PropertyPrecedence.Visitor {
  /** What a worker checks or does for any job, besides the keys that start with "headway.". */
  private static final Set<String> WORKER_KEYS =
      Set.of("timeout", "working.dir", "user.to.proxy", "job.dump.properties");

  private final Run run;
  private boolean isLiteral = true;

  LiteralCheck(Run run) {
    this.run = run;
  }

  @Override
  public void properties(Map<String, Property> level) {
    if (isLiteral && !level.isEmpty()) {
      level.forEach((key, property) -> check(key, property.value()));
    }
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    if (isLiteral && !level.isEmpty() && !origin.equals(Location.GENERATED)) {
      level.forEach(this::check);
    }
  }

  @Override
  public void inputs(Node node) {
    properties(run.inputs(node));
  }

  private void check(String key, String value) {
    isLiteral &=
        value.indexOf('$') < 0
            && !value.startsWith(Masks.ENCRYPTED_PREFIX)
            && !key.startsWith("headway.")
            && !WORKER_KEYS.contains(key);
  }

  boolean result() {
    return isLiteral;
  }
}
