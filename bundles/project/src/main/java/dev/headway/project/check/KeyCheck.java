package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.notice.Notifier;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.project.ControlKey;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.text.MessageText;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Checks each key where it is written. Azkaban accepts any key name, so a misspelt key would
 * otherwise be ignored silently.
 */
public final class KeyCheck {
  private static final int MIN_DISTINCTIVE_LENGTH = 8;

  private final Set<String> strictTypesInUse = new TreeSet<>();
  private final KnownKeys known;
  private final KeyUsage usage;
  private final Findings findings;
  private final MisspeltKeyFinder misspeltKeys;
  private final SpaceCheck spaces;

  /** The keys of each type whose jobs read nothing else, by the type's name. */
  private final Map<String, KnownKeys> strictTypes = new HashMap<>();

  public KeyCheck(
      Collection<JobTypeDescription> jobTypes, KnownKeys known, KeyUsage usage, Findings findings) {
    this.known = known;
    this.usage = usage;
    this.findings = findings;
    this.misspeltKeys = new MisspeltKeyFinder(jobTypes);
    this.spaces = new SpaceCheck(usage, findings);
    jobTypes.stream()
        .filter(JobTypeDescription::isStrict)
        .forEach(type -> strictTypes.put(type.name(), new KnownKeys(List.of(type), Set::of)));
  }

  /** Checks the project, and the keys of its environments whether or not they are chosen. */
  public void check(ProjectDefinition project, Collection<Map<String, Property>> environments) {
    project.nodes().stream()
        .map(NodeDefinition::type)
        .filter(strictTypes::containsKey)
        .forEach(strictTypesInUse::add);
    project.directories().values().forEach(keys -> check(keys, "", false));
    Stream.concat(
            project.flows().values().stream().map(FlowDefinition::config), environments.stream())
        .distinct()
        .forEach(keys -> check(keys, "", true));
    project.flows().values().stream()
        .map(FlowDefinition::parameters)
        .distinct()
        .forEach(keys -> check(keys, "", false));
    for (NodeDefinition node : project.nodes()) {
      check(node.properties(), node.type(), !node.location().file().endsWith(".job"));
    }
  }

  private void check(Map<String, Property> keys, String type, boolean isYaml) {
    keys.forEach(
        (key, property) -> {
          spaces.check(key, property);
          if (MessageText.hasInvisible(key)) {
            findings.report(
                usage.isUsed(MessageText.withoutInvisible(key)),
                property.origin(),
                "The key %s has a character that cannot be seen. Remove it.".formatted(quote(key)));
          } else if (key.startsWith(KnownKeys.PREFIX)) {
            checkPrefixed(key, property);
          } else if (strictTypes.containsKey(type)) {
            checkStrictly(key, property, type, isYaml);
          } else {
            if (type.isEmpty()) {
              checkInherited(key, property);
            }
            misspeltKeys
                .intendedKey(key, type)
                // A key that some value refers to is a variable, whatever its name looks like.
                .filter(intended -> !keys.containsKey(intended) && !usage.isVariable(key))
                .ifPresent(intended -> reportMisspelling(key, property, intended, isYaml));
          }
        });
  }

  /**
   * Refuses a misspelling of a strict type's key among the keys that jobs inherit. Short keys such
   * as url are too like other words.
   */
  private void checkInherited(String key, Property property) {
    if (!known.isKnown(key)
        && !usage.isVariable(key)
        && misspeltKeys.intendedKey(key, "").isEmpty()) {
      strictTypesInUse.stream()
          .flatMap(type -> misspeltKeys.intendedKey(key, type).stream())
          .filter(intended -> intended.length() >= MIN_DISTINCTIVE_LENGTH)
          .findFirst()
          .ifPresent(
              intended ->
                  findings.error(
                      property.origin(),
                      "No job reads the key %s. Did you mean %s?"
                          .formatted(quote(key), quote(intended))));
    }
  }

  private void checkStrictly(String key, Property property, String type, boolean isYaml) {
    KnownKeys ofType = requireNonNull(strictTypes.get(type));
    if (key.equals(ControlKey.TIMEOUT.key())
        && !property.value().contains("$")
        && !ControlKey.TIMEOUT.isValid().test(property.value())) {
      findings.error(
          property.origin(),
          "'timeout' is %s. Write a number and a unit, such as 90s or 2d."
              .formatted(quote(property.value())));
    }
    if (!ofType.isReadByAllTypes(key)
        && !ofType.isDescribed(key)
        && !usage.isVariable(key)
        && !(isYaml ? FlowKeyCheck.BESIDE_CONFIG.contains(key) : key.equals("description"))) {
      findings.error(
          property.origin(),
          "A job of type %s does not read the key %s, so it would have no effect. %s"
              .formatted(
                  type,
                  quote(key),
                  misspeltKeys
                      .intendedKey(key, type)
                      .or(() -> ofType.memberOfFamily(key))
                      .map(intended -> "Did you mean " + quote(intended) + "?")
                      .orElse("'headway jobtypes %s' lists its keys.".formatted(type))));
    }
  }

  private void checkPrefixed(String key, Property property) {
    if (!known.isKnown(key)) {
      findings.error(
          property.origin(),
          Notifier.isChannel(key)
              ? "The key %s names no channel for notices. Use a built-in one such as webhook or slack, or install its plug-in."
                  .formatted(quote(key))
              : "The key %s is not one that a project can set, so it would have no effect."
                  .formatted(quote(key)),
          key,
          KnownKeys.prefixed());
    }
  }

  private void reportMisspelling(String key, Property property, String intended, boolean isYaml) {
    if (isYaml && FlowKeyCheck.BESIDE_CONFIG.contains(key)) {
      return;
    }
    findings.warning(
        property.origin(),
        "The key %s has no effect on how the job runs. Did you mean %s?"
            .formatted(
                quote(key),
                isYaml && FlowKeyCheck.BESIDE_CONFIG.contains(intended)
                    ? quote(intended.replace("dependencies", "dependsOn")) + ", beside 'config'"
                    : quote(intended)));
  }
}
