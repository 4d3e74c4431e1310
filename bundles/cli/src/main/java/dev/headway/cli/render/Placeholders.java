package dev.headway.cli.render;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.PropertyReferenceGraph;
import dev.headway.internal.project.Secret;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Gives placeholders to the names that a job uses and that have a value only in a real run. */
final class Placeholders {

  /** Matches the names that the worker sets, and those for which no placeholder would be right. */
  private static final Pattern NOT_REPLACED =
      Pattern.compile("working\\.dir|(azkaban|headway|connection)\\..*");

  private final Action.Launch launch;
  private final Map<String, Property> properties;
  private final Map<String, String> secrets;
  private final Set<String> missingSecrets = new TreeSet<>();
  private final Set<String> outputs = new TreeSet<>();
  private final boolean isForEach;

  /** A name that nothing defines is taken for an output only if a parent could give one. */
  Placeholders(Action.Launch launch, List<JobTypeDescription> types, boolean receivesOutputs) {
    this.launch = launch;
    this.properties = new HashMap<>(launch.properties());
    this.secrets = new HashMap<>(launch.secrets());
    this.isForEach =
        properties.containsKey("headway.foreach") || properties.containsKey("headway.foreach.glob");
    if (isForEach) {
      properties.putAll(
          Property.from(
              Location.GENERATED,
              Map.of(
                  "headway.item",
                  "<item>",
                  "headway.item.index",
                  "0",
                  "env.HEADWAY_ITEM",
                  "<item>")));
    }
    Set<String> verbatim = new HashSet<>(launch.verbatimKeys());
    types.stream()
        .filter(type -> type.name().equals(launch.type()))
        .forEach(type -> verbatim.addAll(type.verbatimKeys()));
    launch.properties().entrySet().stream()
        .filter(property -> !verbatim.contains(property.getKey()))
        .flatMap(property -> PropertyReferenceGraph.in(property.getValue()))
        .filter(
            name ->
                !launch.properties().containsKey(name)
                    && !launch.secrets().containsKey(name)
                    && !NOT_REPLACED.matcher(name).matches())
        .forEach(
            name -> {
              if (name.startsWith(Secret.PREFIX)) {
                missingSecrets.add(name.substring(Secret.PREFIX.length()));
                secrets.put(name, Masks.MASK);
              } else if (receivesOutputs) {
                outputs.add(name);
                properties.put(
                    name,
                    new Property(
                        "<" + name + ">", Location.of("a parent's output, if there is one")));
              }
            });
  }

  Action.Launch launch() {
    return launch.with(properties, secrets);
  }

  boolean standsForAnything() {
    return isForEach || !outputs.isEmpty() || !secrets.isEmpty();
  }

  List<String> notes(String job) {
    List<String> notes = new ArrayList<>();
    if (isForEach) {
      notes.add("The job runs once for each item, which is shown as <item>.");
    }
    if (!outputs.isEmpty()) {
      notes.add(
          "The job fails unless a parent gives these outputs: %s. To see it with a value, add --set %s:%s=VALUE."
              .formatted(TextFormat.list(outputs), job, outputs.iterator().next()));
    }
    if (!missingSecrets.isEmpty()) {
      notes.add("A run needs these secrets: %s.".formatted(TextFormat.list(missingSecrets)));
    }
    return notes;
  }
}
