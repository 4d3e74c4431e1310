package dev.headway.internal.project;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The properties of one attempt at a job.
 *
 * @param properties sorted by key
 * @param note present if the list is incomplete, or is not what the attempt ran with
 */
public record AttemptProperties(List<ResolvedProperty> properties, @Nullable String note) {
  private static final int MAX_VALUE_LENGTH = 16_000;

  /** Without this limit, every child of a job with a megabyte of outputs would store them again. */
  private static final int MAX_CHARACTERS = 200_000;

  /**
   * Resolves and masks a job's properties. The resolver never sees a secret's value, so a secret
   * cannot appear in a transformed form that masking would miss.
   *
   * @param secrets the project's secrets, by property key
   */
  public static AttemptProperties of(
      Map<String, Property> given,
      Set<String> verbatimKeys,
      Map<String, String> secrets,
      PropertyResolver resolver,
      ZonedDateTime now) {
    Map<String, Property> properties = new HashMap<>(given);
    Set<String> verbatim = new HashSet<>(verbatimKeys);
    secrets
        .keySet()
        .forEach(key -> properties.put(key, new Property(Masks.MASK, Location.GENERATED)));
    verbatim.addAll(secrets.keySet());
    given.forEach(
        (key, property) -> {
          // A credential that is too short to be masked everywhere would otherwise be visible in
          // the values that refer to it.
          if (property.value().length() < Masks.MIN_MASKED_LENGTH
              && Masks.hidesWhole(key, property.value())
              && SecretKeys.isCredential(key)) {
            properties.put(key, new Property(Masks.MASK, property.origin()));
          }
        });
    Map<String, String> faults = new HashMap<>();
    Map<String, String> resolved = resolve(properties, verbatim, resolver, now, faults);
    Masks masks = Masks.of(Property.values(given), resolved).and(secrets.values());
    List<ResolvedProperty> all = new ArrayList<>();
    new TreeMap<>(given)
        .forEach(
            (key, property) -> {
              if (!JobOutputs.isMetadata(key) && !secrets.containsKey(key)) {
                String written = masks.apply(key, property.value());
                String value = resolved.get(key);
                String fault = faults.get(key);
                all.add(
                    new ResolvedProperty(
                        key,
                        written,
                        value == null
                            ? null
                            : value.equals(property.value()) ? written : masks.apply(key, value),
                        fault == null ? null : masks.apply(fault),
                        property.origin()));
              }
            });
    return truncateAll(all);
  }

  private static Map<String, String> resolve(
      Map<String, Property> properties,
      Set<String> verbatim,
      PropertyResolver resolver,
      ZonedDateTime now,
      Map<String, String> faults) {
    try {
      return resolver.resolveAll(properties, verbatim, now);
    } catch (InvalidJobException anyFault) {
      Map<String, String> resolved = new HashMap<>();
      for (String key : properties.keySet()) {
        try {
          resolved.put(key, resolver.resolve(key, properties, verbatim, now).orElse(""));
        } catch (InvalidJobException fault) {
          faults.put(key, String.valueOf(fault.getMessage()));
        }
      }
      return resolved;
    }
  }

  private static AttemptProperties truncateAll(List<ResolvedProperty> all) {
    List<ResolvedProperty> kept = new ArrayList<>();
    int room = MAX_CHARACTERS;
    boolean isCut = false;
    for (ResolvedProperty property : all) {
      String value = property.value();
      ResolvedProperty shortened =
          new ResolvedProperty(
              property.key(),
              truncate(property.written()),
              value == null ? null : truncate(value),
              property.fault(),
              property.origin());
      int size =
          shortened.key().length()
              + shortened.written().length()
              + String.valueOf(shortened.value()).length();
      isCut |=
          size > room
              || property.written().length() > MAX_VALUE_LENGTH
              || (value != null && value.length() > MAX_VALUE_LENGTH);
      if (size <= room) {
        kept.add(shortened);
        room -= size;
      }
    }
    return new AttemptProperties(
        kept,
        isCut
            ? "Some are cut short or left out: up to 16,000 characters of a value are kept, and 200,000 in all."
            : null);
  }

  private static String truncate(String text) {
    return text.length() > MAX_VALUE_LENGTH ? text.substring(0, MAX_VALUE_LENGTH) + "..." : text;
  }
}
