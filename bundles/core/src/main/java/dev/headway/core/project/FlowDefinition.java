package dev.headway.core.project;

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
 * @param config the top-level {@code config} of a runnable Flow 2.0 flow. It is empty for other
 *     flows
 * @param parameters the values that {@code param.override.<key>} sets, by the key without that
 *     prefix
 * @param trigger the flow's trigger, or null if it has none
 */
public record FlowDefinition(
    String id,
    boolean runnable,
    List<Integer> endNodes,
    Map<String, Property> config,
    Map<String, Property> parameters,
    @Nullable TriggerDefinition trigger) {}
