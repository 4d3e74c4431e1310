package dev.headway.project.check;

import static dev.headway.project.text.MessageText.commentAdvice;
import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.project.finding.Findings;
import dev.headway.project.graph.NodeDraft;
import dev.headway.project.keys.LayeredProperties;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a job's type, and its heap sizes and callbacks. */
public final class JobCheck {

  private static final Pattern INVALID_TYPE_CHARACTER = Pattern.compile("[\\h\\p{Cf}'\"$#;,]");
  private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,18})(?:([kmg])b?)?");

  private final Set<String> typeNames = new TreeSet<>();
  private final Map<String, Set<String>> verbatimKeys = new HashMap<>();
  private final ProjectLimits limits;
  private final Findings findings;
  private final CallbackCheck callbacks;

  public JobCheck(
      Collection<JobTypeDescription> jobTypes, ProjectLimits limits, Findings findings) {
    for (JobTypeDescription type : jobTypes) {
      typeNames.add(type.name());
      verbatimKeys.put(type.name(), type.verbatimKeys());
    }
    if (!typeNames.isEmpty()) {
      typeNames.add(NodeDraft.FLOW_TYPE);
    }
    this.findings = findings;
    this.limits = limits;
    this.callbacks = new CallbackCheck(limits, findings);
  }

  /** Returns the node's own properties, except those that its type takes exactly as written. */
  public Stream<Property> substitutedProperties(NodeDefinition node) {
    Set<String> verbatim = verbatimKeys.getOrDefault(node.type(), Set.of());
    return node.properties().entrySet().stream()
        .filter(property -> !verbatim.contains(property.getKey()))
        .map(Map.Entry::getValue);
  }

  public void checkType(String type, Location origin) {
    if (typeNames.contains(type)) {
      return;
    }
    if (INVALID_TYPE_CHARACTER.matcher(type).find()) {
      findings.error(
          origin,
          "'type' is %s, which cannot be the name of a job type. Write the name alone, with no quotes and no ${...}.%s"
              .formatted(quote(type), commentAdvice(type)));
    } else if (!typeNames.isEmpty()) {
      // The type may be installed later, or on a worker that is not connected now.
      findings.warning(
          origin,
          String.format(
              "'type' is %s, which is not an installed job type. Install it, or use one of:"
                  + " %s.",
              quote(type), String.join(", ", typeNames)),
          type,
          typeNames);
    }
  }

  /**
   * Checks all the keys that the job sees, so an invalid inherited value is not reported if the job
   * overrides it.
   */
  public void checkValues(LayeredProperties job) {
    checkMemory(job, "Xms", limits.maxXms());
    checkMemory(job, "Xmx", limits.maxXmx());
    callbacks.check(job);
  }

  private void checkMemory(LayeredProperties job, String key, long maxBytes) {
    Property memory = literal(job, key);
    if (memory == null) {
      return;
    }
    Matcher size = MEMORY.matcher(memory.value().strip());
    if (!size.matches()) {
      findings.error(
          memory.origin(),
          describeValue(key, memory)
              + ", which is not a size. Write a whole number with k, m or g, such as 512m."
              + commentAdvice(memory.value()));
      return;
    }
    int unit =
        size.group(2) == null ? 0 : "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
    if (Long.parseLong(size.group(1)) > maxBytes >> (10 * unit)) {
      findings.error(
          memory.origin(),
          "%s, which is above the limit of %s. Lower it."
              .formatted(describeValue(key, memory), Settings.formatSize(maxBytes)));
    }
  }

  static String describeValue(String key, Property property) {
    return quote(key) + " is " + quote(property.value().strip());
  }

  /** Returns the key's value, unless it is blank or needs substitution. */
  static @Nullable Property literal(LayeredProperties job, String key) {
    Property property = job.unlessBlank(key);
    return property == null || !Property.isLiteral(property.value()) ? null : property;
  }
}
