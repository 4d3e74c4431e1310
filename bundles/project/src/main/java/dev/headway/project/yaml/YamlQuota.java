package dev.headway.project.yaml;

import dev.headway.core.project.Location;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;

/**
 * Limits how much YAML a project has. An alias counts with its expanded size each time that it is
 * used.
 */
final class YamlQuota {
  private final Quota valueQuota =
      new Quota(ProjectSizeLimits.YAML_VALUES, "YAML keys and values once aliases are expanded")
          .checkingHeap(true);
  private final Quota characterQuota =
      new Quota(ProjectSizeLimits.DEFINITION_BYTES, "characters of YAML once aliases are expanded")
          .checkingHeap(true);

  void use(long moreValues, long moreCharacters, Location location) {
    valueQuota.use(moreValues, location);
    characterQuota.use(moreCharacters, location);
  }

  long values() {
    return valueQuota.used();
  }

  long characters() {
    return characterQuota.used();
  }
}
