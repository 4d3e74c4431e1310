package dev.headway.jobtypes.shell;

import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.core.project.Property;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;

/**
 * Reports references to properties and expressions in the script of a {@code shell} job, because a
 * script is not substituted.
 */
@Component(immediate = true)
public final class ScriptValidator implements ProjectValidator {
  private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^\\h*+#.*+");
  private static final Pattern USE =
      Pattern.compile("(?<!\\\\)\\$(?:\\{([A-Za-z_][\\w.]*+)|([A-Za-z_]\\w*+))");
  private static final Pattern GENERATED =
      Pattern.compile("(azkaban|headway|secret)\\..+|working\\.dir");
  private static final Pattern EXPRESSION =
      Pattern.compile("(?<![\\\\'])\\$\\(\\h*+(?:new|logical)\\h*+\\(\\h*+['\")]");

  /**
   * Matches the ways in which a script defines a variable: an assignment at the start of a command,
   * or a command such as {@code read} that sets the variables named after it.
   */
  private static final Pattern DEFINITION =
      Pattern.compile(
          "(?m)(?:^|[;&|({]|\\b(?:then|do|else|export|readonly)\\h)\\h*+\\w++\\+?=|\\{\\w++:="
              + "|\\b(?:for|select|getopts\\h++\\S++|printf\\h++-v)\\h++\\w++"
              + "|\\b(?:read|mapfile|readarray|local|declare)\\h[^\\n;<|&$]*+");

  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\W++");

  @Override
  public List<Finding> validate(ProjectDefinition project) {
    Set<Finding> findings = new LinkedHashSet<>();
    for (EffectiveJobProperties job :
        EffectiveJobProperties.of(project, Set.of(ShellJobType.NAME))) {
      Property script = job.get(ShellJobType.SCRIPT);
      if (script != null && script.value().contains("$")) {
        check(script, job, findings);
      }
    }
    return List.copyOf(findings);
  }

  private static void check(Property script, EffectiveJobProperties job, Set<Finding> findings) {
    String code = COMMENT_LINE.matcher(script.value()).replaceAll("");
    if (EXPRESSION.matcher(code).find()) {
      String message =
          "'script' has an expression, but nothing is substituted in a script. Put the expression"
              + " in a key such as env.DAY, and use $DAY.";
      // With a here-document it is only a warning, because the script may be writing the expression
      // to a file.
      findings.add(
          code.contains("<<")
              ? Finding.warning(script.origin(), message)
              : Finding.error(script.origin(), message));
    }
    Set<String> variables = variablesOf(code);
    for (MatchResult use : USE.matcher(code).results().toList()) {
      String name = use.group(1) != null ? use.group(1) : use.group(2);
      boolean isProperty = job.get(name) != null || GENERATED.matcher(name).matches();
      if (isProperty && job.get("env." + name) == null && !variables.contains(name)) {
        String variable = name.replace('.', '_').toUpperCase(Locale.ROOT);
        findings.add(
            Finding.warning(
                script.origin(),
                String.format(
                    "'script' uses ${%s}, but that is a property, and nothing is substituted in a"
                        + " script. Set env.%s to ${%1$s}, and use $%2$s.",
                    name, variable)));
      }
    }
  }

  private static Set<String> variablesOf(String code) {
    return DEFINITION
        .matcher(code)
        .results()
        .flatMap(definition -> BETWEEN_WORDS.splitAsStream(definition.group()))
        .collect(Collectors.toSet());
  }
}
