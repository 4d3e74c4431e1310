package dev.headway.jobtypes.python;

import dev.headway.core.project.Finding;
import dev.headway.core.project.Property;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Warns about references to properties in a script, because a script is not substituted. */
final class PropertyReferenceCheck {
  private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^\\h*+#.*+");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_][\\w.-]*+)}");
  private static final Pattern GENERATED =
      Pattern.compile("(azkaban|headway|secret)\\..+|working\\.dir");

  private PropertyReferenceCheck() {}

  static Stream<Finding> check(Property script, EffectiveJobProperties job) {
    String code = COMMENT_LINE.matcher(script.value()).replaceAll("");
    return REFERENCE
        .matcher(code)
        .results()
        .map(reference -> reference.group(1))
        .distinct()
        .filter(name -> job.get(name) != null || GENERATED.matcher(name).matches())
        .filter(name -> job.get("env." + name) == null && !isAssigned(name, code))
        .map(
            name ->
                Finding.warning(
                    script.origin(),
                    "'script' uses ${%s}, but that is a property, and nothing is substituted in a script. Set env.%s to ${%1$s}, and use os.environ[\"%2$s\"]."
                        .formatted(name, name.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT))));
  }

  /** A script that has a variable of the name means a dollar sign and a value: f"${price}". */
  private static boolean isAssigned(String name, String code) {
    return Pattern.compile("(?m)^\\h*+%1$s\\h*+=|\\bfor\\h++%1$s\\b".formatted(Pattern.quote(name)))
        .matcher(code)
        .results()
        .anyMatch(
            assignment ->
                code.substring(assignment.end())
                    .lines()
                    .limit(1)
                    .noneMatch(value -> value.contains("${" + name + "}")));
  }
}
