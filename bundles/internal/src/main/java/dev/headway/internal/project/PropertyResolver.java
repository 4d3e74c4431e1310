package dev.headway.internal.project;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** Expands {@code ${name}} and {@code $(expression)} in a job's merged properties. */
@ProviderType
public interface PropertyResolver {
  /**
   * Resolves every key.
   *
   * @param verbatimKeys keys whose values are plain text, here and wherever they are referred to
   * @param now what date expressions take as the present, and as the default zone
   * @throws InvalidJobException naming the key and its origin, for a name that is undefined or
   *     circular and for a value that grows past the limit
   */
  Map<String, String> resolveAll(
      Map<String, Property> properties, Set<String> verbatimKeys, ZonedDateTime now)
      throws InvalidJobException;

  /** Resolves one key, if it is set. Errors in keys that it does not refer to are ignored. */
  Optional<String> resolve(
      String key, Map<String, Property> properties, Set<String> verbatimKeys, ZonedDateTime now)
      throws InvalidJobException;

  /** Resolves one key, with no verbatim keys. */
  default Optional<String> resolve(String key, Map<String, Property> properties, ZonedDateTime now)
      throws InvalidJobException {
    return resolve(key, properties, Set.of(), now);
  }
}
