package dev.headway.project.check;

import static dev.headway.project.finding.Wording.quote;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectLimits;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.graph.NodeDraft;
import dev.headway.project.keys.Layers;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Checks a job's type, and those of its values that can be judged before substitution. */
public final class JobCheck {

  private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,18})(?:([kmg])b?)?");
  private static final Pattern WHOLE_NUMBER = Pattern.compile("\\+?\\d{1,18}");

  private static final List<String> EMAIL_KEYS =
      List.of("success.emails", "failure.emails", "notify.emails", "override.emails");

  private final Set<Property> checkedLists = new HashSet<>();
  private final Set<String> typeNames = new TreeSet<>();
  private final ProjectLimits limits;
  private final Findings findings;
  private final CallbackCheck callbacks;
  private final PlacementCheck placement;

  public JobCheck(
      Collection<JobTypeDescription> jobTypes, ProjectLimits limits, Findings findings) {
    for (JobTypeDescription type : jobTypes) {
      typeNames.add(type.name());
    }
    if (!typeNames.isEmpty()) {
      typeNames.add(NodeDraft.FLOW_TYPE);
    }
    this.findings = findings;
    this.limits = limits;
    this.callbacks = new CallbackCheck(limits, findings);
    this.placement = new PlacementCheck(findings);
  }

  public void checkType(String type, Location origin) {
    if (!typeNames.isEmpty() && !typeNames.contains(type)) {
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
   * Takes all the keys that the job sees, so that one which it overrides is not held against it.
   */
  public void checkValues(Layers job) {
    checkMemory(job, "Xms", limits.largestXms());
    checkMemory(job, "Xmx", limits.largestXmx());
    checkWholeNumber(job, "retries", "the number of extra attempts, such as 3");
    checkWholeNumber(job, "retry.backoff", "the delay in milliseconds, such as 30000");
    checkTimeout(job);
    EMAIL_KEYS.forEach(key -> checkAddresses(job, key));
    callbacks.check(job);
    placement.check(job);
  }

  private void checkAddresses(Layers job, String key) {
    Property list = job.get(key);
    // Many jobs can inherit one long list, and it means the same for them all.
    if (list == null || !checkedLists.add(list)) {
      return;
    }
    for (String address : list.value().split(",", -1)) {
      if (!address.isBlank() && StringUtils.countMatches(address, '@') != 1) {
        findings.warning(
            list.origin(),
            String.format(
                "%s lists %s, which is not one address. Write each address in full, with"
                    + " commas between them.",
                quote(key), quote(address.strip())));
      }
    }
  }

  private void checkMemory(Layers job, String key, long largest) {
    Property memory = literal(job, key);
    if (memory == null) {
      return;
    }
    Matcher size = MEMORY.matcher(memory.value().strip());
    if (!size.matches()) {
      findings.error(
          memory.origin(),
          is(key, memory)
              + ", which is not a size. Write a whole number with k, m or g, such as 512m.");
      return;
    }
    int unit =
        size.group(2) == null ? 0 : "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
    if (Long.parseLong(size.group(1)) > largest >> (10 * unit)) {
      findings.error(
          memory.origin(),
          "%s, which is above the limit of %s. Lower it."
              .formatted(is(key, memory), Settings.formatSize(largest)));
    }
  }

  private void checkWholeNumber(Layers job, String key, String meaning) {
    Property number = literal(job, key);
    if (number != null && !WHOLE_NUMBER.matcher(number.value().strip()).matches()) {
      findings.warning(
          number.origin(),
          is(key, number) + ", which is not a whole number. Write " + meaning + ".");
    }
  }

  private void checkTimeout(Layers job) {
    Property timeout = literal(job, "timeout");
    if (timeout != null && Durations.parse(timeout.value()).isEmpty()) {
      findings.warning(
          timeout.origin(),
          String.format(
              "%s, which is not a duration, so no time limit is enforced. For a limit,"
                  + " write a number and a unit, such as 90s or 2h.",
              is("timeout", timeout)));
    }
  }

  static String is(String key, Property property) {
    return quote(key) + " is " + quote(property.value().strip());
  }

  /** The key's value, unless it is blank or is known only after substitution. */
  static @Nullable Property literal(Layers job, String key) {
    Property property = job.unlessBlank(key);
    return property == null || property.value().contains("${") || property.value().contains("$(")
        ? null
        : property;
  }
}
