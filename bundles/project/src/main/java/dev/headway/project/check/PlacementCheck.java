package dev.headway.project.check;

import dev.headway.core.Settings;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.Layers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Checks the keys that say where a job may run. */
record PlacementCheck(Findings findings) {
  private static final String MEMORY = "headway.memory";
  private static final List<String> READ_AS_WRITTEN =
      List.of(MEMORY, "headway.labels", "headway.pool", "headway.queue", "headway.spread");

  private static final Map<String, String> SLIPS =
      Map.of("headway.label", "headway.labels", "headway.pools", "headway.pool");

  void check(Layers job) {
    for (String key : READ_AS_WRITTEN) {
      Property property = job.unlessBlank(key);
      if (property != null && JobCheck.literal(job, key) == null) {
        findings.warning(
            property.origin(),
            JobCheck.is(key, property)
                + ", but a job is scheduled before substitution. Write the value itself.");
      }
    }
    SLIPS.forEach(
        (slip, meant) ->
            Optional.ofNullable(job.get(slip))
                .ifPresent(
                    property ->
                        findings.warning(
                            property.origin(),
                            "The key '%s' has no effect. Did you mean '%s'?"
                                .formatted(slip, meant))));
    checkForm(job, MEMORY, text -> Settings.parseSize(text).isPresent(), "a size, such as 4g");
    for (String key : List.of("headway.spread", "headway.idempotent")) {
      checkForm(job, key, text -> text.matches("(?i)true|false"), "true or false");
    }
  }

  private void checkForm(Layers job, String key, Predicate<String> isSound, String form) {
    Property property = JobCheck.literal(job, key);
    if (property != null && !isSound.test(property.value().strip())) {
      findings.warning(
          property.origin(),
          JobCheck.is(key, property) + ", which has no effect. Write " + form + ".");
    }
  }
}
