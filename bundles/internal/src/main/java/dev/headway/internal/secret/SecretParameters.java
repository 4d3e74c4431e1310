package dev.headway.internal.secret;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.internal.project.Secret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a parameter that its flow declares as a secret. Masking and encryption go by a
 * value's key, and such a parameter can have any name. So its value is stored under a key that
 * marks a secret, and the parameter itself refers to that key.
 */
public final class SecretParameters {

  private static final String PREFIX = Secret.PREFIX + "parameter.";

  private SecretParameters() {}

  /** Returns whether a value is built from secrets, and so is not itself one. */
  public static boolean refersToSecret(String value) {
    return value.contains("${" + Secret.PREFIX);
  }

  /** Returns the key under which the value of a secret parameter is stored. */
  public static String storedKeyOf(String name) {
    return PREFIX + name;
  }

  /** Returns the names of a flow's secret parameters. */
  public static List<String> namesIn(FlowDefinition flow) {
    return flow.declarations().values().stream()
        .filter(parameter -> parameter.type() == ParameterDefinition.Type.SECRET)
        .map(ParameterDefinition::name)
        .toList();
  }

  public static String describeMiscased(String secret, String parameter) {
    return "The secret '%s' does not give the parameter '%s', because their case differs. Rename the secret."
        .formatted(secret, parameter);
  }

  /**
   * Returns the given parameters with those that the flow declares as secrets in the stored form.
   */
  public static Map<String, String> protectedIn(Map<String, String> given, FlowDefinition flow) {
    Map<String, String> parameters = new HashMap<>(given);
    namesIn(flow).forEach(name -> protect(name, parameters));
    return parameters;
  }

  /**
   * Converts one of the parameters to the stored form, unless it is in that form. If it is not
   * given, it takes the value of the run's secret of the same name, as a secrets file gives it.
   */
  private static void protect(String name, Map<String, String> parameters) {
    String value = parameters.get(name);
    boolean isLiteral =
        parameters.remove(JobOutputs.dataMarker(name)) != null
            || value == null
            || !refersToSecret(value);
    String secret = value == null ? parameters.get(Secret.PREFIX + name) : value;
    if (secret != null && isLiteral) {
      parameters.put(PREFIX + name, secret);
      parameters.put(name, "${" + PREFIX + name + "}");
    } else if (!isProtected(name, parameters)) {
      parameters.remove(PREFIX + name);
    }
  }

  private static boolean isProtected(String name, Map<String, String> parameters) {
    return ("${" + PREFIX + name + "}").equals(parameters.get(name))
        && parameters.containsKey(PREFIX + name);
  }

  /** Returns a parameter's value as it was given, or null if it was not given. */
  public static @Nullable String valueOf(String name, Map<String, String> parameters) {
    return parameters.get(isProtected(name, parameters) ? PREFIX + name : name);
  }

  /** Returns stored parameters for display: as they were given, masked and sorted by key. */
  public static Map<String, String> shown(Map<String, String> parameters, Masks masks) {
    Map<String, String> shown = JobOutputs.shown(parameters, masks);
    for (String name : parameters.keySet()) {
      if (isProtected(name, parameters)) {
        shown.put(name, Masks.MASK);
        shown.remove(PREFIX + name);
      }
    }
    return shown;
  }
}
