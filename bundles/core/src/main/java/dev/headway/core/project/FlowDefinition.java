package dev.headway.core.project;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A flow, which consists of its end nodes and all the nodes that they depend on. Only the end nodes
 * are listed, because Flow 1.0 flows share jobs, and listing the members of every flow would make a
 * project's size quadratic. {@link ProjectDefinition#members} computes the full list.
 *
 * @param id the flow's key in {@link ProjectDefinition#flows}
 * @param runnable false for a Flow 2.0 embedded flow, which exists only inside its parent
 * @param endNodes the positions of the end nodes in {@link ProjectDefinition#nodes}
 * @param config the properties that all the jobs of a runnable flow inherit. In Flow 2.0 these are
 *     the project's defaults, the flow's top-level {@code config}, the defaults of its declared
 *     parameters and the version's environment. In Flow 1.0 they are the version's environment
 * @param parameters the values that {@code param.override.<key>} sets, by the key without that
 *     prefix
 * @param trigger the flow's trigger, or null if it has none
 * @param description what the flow is for, or null if its file does not say
 * @param declaredParameters the only parameters that the flow takes, or null if it declares none
 *     and so takes any
 */
public record FlowDefinition(
    String id,
    boolean runnable,
    List<Integer> endNodes,
    Map<String, Property> config,
    Map<String, Property> parameters,
    @Nullable TriggerDefinition trigger,
    @Nullable String description,
    @Nullable List<ParameterDefinition> declaredParameters) {

  /** Creates a flow with no description and no declared parameters. */
  public FlowDefinition(
      String id,
      boolean runnable,
      List<Integer> endNodes,
      Map<String, Property> config,
      Map<String, Property> parameters,
      @Nullable TriggerDefinition trigger) {
    this(id, runnable, endNodes, config, parameters, trigger, null, null);
  }

  /** Returns the declared parameters in the order of the flow's file, by name. */
  public Map<String, ParameterDefinition> declarations() {
    Map<String, ParameterDefinition> byName = new LinkedHashMap<>();
    if (declaredParameters != null) {
      declaredParameters.forEach(parameter -> byName.put(parameter.name(), parameter));
    }
    return byName;
  }
}
