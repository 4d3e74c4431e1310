package dev.headway.project.substitution;

import static dev.headway.project.text.MessageText.count;
import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.internal.connection.ConnectionParts;
import dev.headway.internal.project.Secret;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.project.finding.SpellingSuggester;
import dev.headway.project.text.MessageText;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The substitution of one job's properties. Each key is expanded once, however often it is used.
 */
final class PropertyResolution {
  static final int MAX_VALUE_LENGTH = 1 << 20;
  private static final int MAX_CHARACTERS = 16 << 20;
  private static final int MAX_DEPTH = 200;

  /**
   * Replaces the dollar signs of a verbatim value until substitution is finished. Unicode reserves
   * this code point for internal use.
   */
  private static final char DOLLAR_PLACEHOLDER = '\uFDD0';

  /**
   * A value with its references expanded, and the length of the longest chain of keys that it used.
   */
  private record Expansion(String text, int depth) {}

  private final Map<String, Property> properties;
  private final Set<String> verbatimKeys;
  private final ExpressionExpander expander;
  private final Map<String, Expansion> expansions = new HashMap<>();
  private final Set<String> path = new LinkedHashSet<>();
  private long characters;
  private boolean usedVerbatim;

  PropertyResolution(
      Map<String, Property> properties, Set<String> verbatimKeys, ZonedDateTime now) {
    this.properties = properties;
    this.verbatimKeys = verbatimKeys;
    this.expander = new ExpressionExpander(now, properties);
  }

  String resolve(String key, Property property) throws InvalidJobException {
    refuseIfEncrypted(key, property);
    if (verbatimKeys.contains(key)) {
      return property.value();
    }
    String text = expand(key, property).text();
    if (text.contains("$(")) {
      String evaluated = evaluate(text, key, property);
      if (evaluated == null) {
        throw fault(
            key,
            property,
            "has more expressions, or longer results, than the limits allow. Compute it"
                + " in the job instead.");
      }
      countCharacters(Math.max(0, evaluated.length() - text.length()), key, property);
      text = evaluated;
    }
    return usedVerbatim ? text.replace(DOLLAR_PLACEHOLDER, '$') : text;
  }

  /** The value of a key that is set, before its expressions are evaluated. */
  String expandReferences(String key) throws InvalidJobException {
    return expand(key, requireNonNull(properties.get(key))).text();
  }

  private @Nullable String evaluate(String text, String key, Property property)
      throws InvalidJobException {
    try {
      return expander.evaluate(text, Math.max(MAX_VALUE_LENGTH, text.length()));
    } catch (ExpressionExpander.Failure failure) {
      throw fault(
          key,
          property,
          usesSecret(key, new HashSet<>())
              ? "has an expression that cannot be evaluated. The cause could show a secret, so"
                  + " try it with a plain value."
              : String.valueOf(failure.getMessage()));
    }
  }

  private boolean usesSecret(String key, Set<String> seen) {
    Property property = properties.get(key);
    return Masks.isSecret(key)
        || (property != null
            && seen.add(key)
            && (property.value().contains("${" + Secret.PREFIX)
                || property.value().contains("${" + ConnectionParts.PREFIX)
                || PropertyReferences.in(property.value()).stream()
                    .anyMatch(name -> usesSecret(name, seen))));
  }

  private static String remedyFor(String name) {
    if (ConnectionParts.KEY.matcher(name).matches()) {
      return "The project may use no such connection, or its URL lacks that part. Set it with 'headway connections'";
    }
    return name.startsWith(Secret.PREFIX)
        ? "Set it with 'headway secrets', in a --secrets-file"
        : "Set it in the project";
  }

  private static void refuseIfEncrypted(String key, Property property) throws InvalidJobException {
    if (property.value().startsWith(Masks.ENCRYPTED_PREFIX)) {
      throw fault(
          key,
          property,
          "was encrypted with another key than the server's. Restore conf/secret.key, or give the value again.");
    }
  }

  private Expansion expand(String key, Property property) throws InvalidJobException {
    refuseIfEncrypted(key, property);
    if (verbatimKeys.contains(key)) {
      usedVerbatim = true;
      return new Expansion(property.value().replace('$', DOLLAR_PLACEHOLDER), 0);
    }
    Expansion expansion = expansions.get(key);
    if (expansion != null) {
      return expansion;
    }
    if (!property.value().contains("${")) {
      return new Expansion(property.value(), 0);
    }
    if (!path.add(key)) {
      List<String> cycle = path.stream().dropWhile(other -> !other.equals(key)).toList();
      throw fault(
          key,
          property,
          String.format(
              "is circular (%s). Give one of these keys a value that does not use the"
                  + " others or itself.",
              MessageText.cycle(cycle)));
    }
    checkDepth(path.size(), key, property);
    expansion = replaceNames(key, property);
    checkDepth(expansion.depth(), key, property);
    path.remove(key);
    expansions.put(key, expansion);
    return expansion;
  }

  /**
   * Expands references. It looks back from each closing brace in the text that is already expanded,
   * so that names can nest.
   */
  private Expansion replaceNames(String key, Property property) throws InvalidJobException {
    String value = property.value();
    StringBuilder text = new StringBuilder(value.length() + 32);
    int depth = 0;
    int copied = 0;
    for (int brace = value.indexOf('}'); brace >= 0; brace = value.indexOf('}', copied)) {
      text.append(value, copied, brace);
      copied = brace + 1;
      int start = PropertyReferences.startOfName(text, text.length());
      if (start < 0) {
        text.append('}');
        continue;
      }
      String name = text.substring(start);
      Property referred = properties.get(name);
      Property clash = referred == null ? properties.get(JobOutputs.clashMarker(name)) : null;
      if (clash != null) {
        throw fault(
            key,
            property,
            "uses %s, which is both an output of a parent and a key that is set in %s. Rename one of them."
                .formatted(quote("${" + name + "}"), clash.value()));
      }
      if (referred == null) {
        throw fault(
            key,
            property,
            String.format(
                "uses %s, which is not defined. %s or as a flow parameter.%s",
                quote("${" + name + "}"),
                remedyFor(name),
                new SpellingSuggester().suggestion(name, properties.keySet())));
      }
      Expansion inner = expand(name, referred);
      depth = Math.max(depth, inner.depth());
      text.setLength(start - 2);
      if (text.length() + inner.text().length() > MAX_VALUE_LENGTH) {
        throw fault(
            key,
            property,
            "grows past the limit of %s characters. Pass large data in a file."
                .formatted(count(MAX_VALUE_LENGTH)));
      }
      countCharacters(inner.text().length(), key, property);
      text.append(inner.text());
    }
    return new Expansion(text.append(value, copied, value.length()).toString(), depth + 1);
  }

  private void countCharacters(int added, String key, Property property)
      throws InvalidJobException {
    characters += added;
    if (characters > MAX_CHARACTERS) {
      throw fault(
          key,
          property,
          String.format(
              "takes the job's substitutions past the limit of %s characters. Pass large"
                  + " data in a file.",
              count(MAX_CHARACTERS)));
    }
  }

  private static void checkDepth(int depth, String key, Property property)
      throws InvalidJobException {
    if (depth > MAX_DEPTH) {
      throw fault(
          key,
          property,
          String.format(
              "is in a chain of keys that is longer than the limit of %s. Shorten the" + " chain.",
              MAX_DEPTH));
    }
  }

  private static InvalidJobException fault(String key, Property property, String predicate) {
    return new InvalidJobException(quote(key) + " (" + property.origin() + ") " + predicate);
  }
}
