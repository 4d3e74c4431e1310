package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.expression.DatePatterns;
import dev.headway.project.expression.ExpressionPrecheck;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.substitution.PropertyReferences;
import dev.headway.project.substitution.SubstitutionPreview;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds text that looks as if it would be substituted, but would fail or reach the job unchanged.
 */
final class SubstitutionCheck {
  /** Braces around something that is not a name, which substitution leaves as they are. */
  private static final Pattern NOT_A_NAME =
      Pattern.compile("\\$\\{(?![\\p{L}\\d_.]++})([^${}]++)}");

  /** In the shell's forms, such as ${x:-y} and ${x:0:4}, no letter follows the colon. */
  private static final Pattern OUTPUT = Pattern.compile("([^:]++):(\\p{L}[\\w.:-]*+)");

  /** The prefixes that Hive and Log4j put before a colon. */
  private static final Set<String> NAMESPACES =
      Set.of("hivevar", "hiveconf", "env", "system", "sys");

  private final ProjectDefinition project;
  private final SubstitutionPreview preview;
  private final KeyUsage usage;
  private final Findings findings;
  private final Set<Property> checked = Collections.newSetFromMap(new IdentityHashMap<>());
  private @Nullable Set<List<String>> nodes;

  SubstitutionCheck(
      ProjectDefinition project, SubstitutionPreview preview, KeyUsage usage, Findings findings) {
    this.project = project;
    this.preview = preview;
    this.usage = usage;
    this.findings = findings;
  }

  /** Whether a value has anything for this check to look at. */
  static boolean appliesTo(Property property) {
    String value = property.value();
    return value.contains("$(") || (value.contains("${") && NOT_A_NAME.matcher(value).find());
  }

  /** An inherited value is checked with the first job that has it. */
  void check(String key, NodeDefinition job, LayeredProperties keys, boolean isVerbatim) {
    Property property = keys.get(key);
    if (property == null || key.equals("condition") || !checked.add(property)) {
      return;
    }
    Matcher braces = NOT_A_NAME.matcher(property.value());
    while (braces.find()) {
      String inside = braces.group(1);
      outputIn(inside, job, property, isVerbatim)
          .or(() -> isVerbatim ? Optional.empty() : mistakeIn(inside, keys))
          .ifPresent(
              advice ->
                  findings.report(
                      usage.isUsed(key) || job.properties().containsKey(key),
                      property.origin(),
                      "%s has %s, which is not replaced. %s"
                          .formatted(quote(key), quote("${" + inside + "}"), advice)));
    }
    if (!isVerbatim && property.value().contains("$(")) {
      checkExpressions(key, property, job, keys);
    }
  }

  private Optional<String> outputIn(
      String inside, NodeDefinition job, Property property, boolean isScript) {
    Matcher output = OUTPUT.matcher(inside);
    if (!output.matches()
        || NAMESPACES.contains(output.group(1))
        || !nodes().contains(List.of(scopeOf(job), output.group(1)))
        // If the shell has a variable a, ${a:n} is its substring from position n.
        || Pattern.compile("(?<![\\w.-])" + Pattern.quote(output.group(1)) + "=")
            .matcher(property.value())
            .find()) {
      return Optional.empty();
    }
    String name = output.group(2).substring(output.group(2).lastIndexOf(':') + 1);
    return Optional.of(
        String.format(
            "Only a condition reads an output in that form. A job gets the outputs of its direct"
                + " parents as properties, so let it depend on %s and %s.",
            quote(output.group(1)),
            isScript
                ? "pass the value to the script with 'env.NAME: ${%s}'".formatted(name)
                : "write ${%s}".formatted(name)));
  }

  private static Optional<String> mistakeIn(String inside, LayeredProperties keys) {
    if (ExpressionPrecheck.startsWithCall(inside)) {
      return Optional.of("An expression goes in parentheses: $(...).");
    }
    String name = inside.replaceAll("^\\h+|\\h+$", "");
    if (!name.equals(inside) && PropertyReferences.isName(name)) {
      return keys.get(name) == null
          ? Optional.empty()
          : Optional.of("Remove the space around the name.");
    }
    return keys.get(name) == null
        ? Optional.empty()
        : Optional.of(
            "A name in ${...} can have only letters, digits, '_' and '.', so rename the key.");
  }

  private void checkExpressions(
      String key, Property property, NodeDefinition job, LayeredProperties keys) {
    String value = property.value();
    Optional<String> certain =
        (PropertyReferences.in(value).isEmpty()
                ? preview.faultIn(value)
                : preview.faultWithAnyValuesIn(value))
            .or(() -> DatePatterns.mistakeIn(value));
    if (certain.isPresent()) {
      findings.error(property.origin(), quote(key) + " " + certain.get());
      return;
    }
    preview
        .expandReferences(key, keys)
        .flatMap(preview::faultIn)
        .ifPresent(
            fault -> {
              // A flow parameter or an output may replace an inherited value.
              boolean isCertain =
                  job.properties().keySet().containsAll(preview.keysUsedBy(key, keys).keySet());
              findings.report(
                  isCertain,
                  property.origin(),
                  (isCertain ? "" : "With the values that the project sets, ")
                      + quote(key)
                      + " "
                      + fault);
            });
  }

  /** The jobs of a Flow 1.0 project share one set of names; a .flow file has its own. */
  private static String scopeOf(NodeDefinition node) {
    return node.location().file().endsWith(".job") ? "" : node.location().file();
  }

  private Set<List<String>> nodes() {
    if (nodes == null) {
      nodes =
          project.nodes().stream()
              .map(node -> List.of(scopeOf(node), node.name()))
              .collect(Collectors.toSet());
    }
    return nodes;
  }
}
