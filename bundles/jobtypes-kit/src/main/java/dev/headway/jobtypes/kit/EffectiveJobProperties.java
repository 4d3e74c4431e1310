package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The properties that a project's files give one job, including inherited ones.
 *
 * @param inherited the layers of inherited properties, from the lowest precedence to the highest.
 *     Many jobs share the same layer objects
 */
public record EffectiveJobProperties(NodeDefinition job, List<InheritedLayer> inherited) {
  /**
   * One layer of inherited properties. Its command keys are computed once, because many jobs share
   * the layer.
   */
  public record InheritedLayer(Map<String, Property> keys, List<String> commandKeys) {
    InheritedLayer(Map<String, Property> keys) {
      this(keys, keys.keySet().stream().filter(key -> key.startsWith("command")).toList());
    }
  }

  /** Returns the properties of each of the project's jobs that has one of the given types. */
  public static List<EffectiveJobProperties> of(ProjectDefinition project, Set<String> types) {
    Map<Integer, List<InheritedLayer>> fromFlows = new HashMap<>();
    Map<String, Property> config = Map.of();
    Map<String, Property> parameters = Map.of();
    for (FlowDefinition flow : project.flows().values()) {
      if (!flow.runnable()) {
        continue;
      }
      if (project.nodes().get(flow.endNodes().get(0)).location().file().endsWith(".job")) {
        // All the Flow 1.0 flows of a project have the same config and parameters.
        config = flow.config();
        parameters = flow.parameters();
      } else {
        collect(
            project,
            flow,
            List.of(new InheritedLayer(flow.config()), new InheritedLayer(flow.parameters())),
            fromFlows);
      }
    }
    Map<String, Property> ofFlows = new HashMap<>(config);
    ofFlows.putAll(parameters);
    InheritedLayer shared = new InheritedLayer(ofFlows);
    Map<String, List<InheritedLayer>> fromFolders = new HashMap<>();
    List<EffectiveJobProperties> jobs = new ArrayList<>();
    for (int position = 0; position < project.nodes().size(); position++) {
      NodeDefinition job = project.nodes().get(position);
      if (types.contains(job.type())) {
        List<InheritedLayer> inherited = fromFlows.get(position);
        jobs.add(
            new EffectiveJobProperties(
                job,
                inherited != null
                    ? inherited
                    : fromFolders.computeIfAbsent(
                        job.directory(),
                        folder ->
                            List.of(new InheritedLayer(project.inheritedIn(folder)), shared))));
      }
    }
    return jobs;
  }

  private static void collect(
      ProjectDefinition project,
      FlowDefinition flow,
      List<InheritedLayer> inherited,
      Map<Integer, List<InheritedLayer>> byPosition) {
    for (int position : project.members(flow)) {
      byPosition.put(position, inherited);
      NodeDefinition node = project.nodes().get(position);
      project
          .embeddedFlow(node)
          .ifPresent(
              inner -> {
                List<InheritedLayer> inside = new ArrayList<>(inherited);
                inside.add(new InheritedLayer(node.properties()));
                collect(project, inner, inside, byPosition);
              });
    }
  }

  public @Nullable Property get(String key) {
    Property property = job.properties().get(key);
    for (int level = inherited.size() - 1; property == null && level >= 0; level--) {
      property = inherited.get(level).keys().get(key);
    }
    return property;
  }

  /** Returns the job's own keys, and the inherited keys that start with "command". */
  public Set<String> candidateCommandKeys() {
    Set<String> keys = new TreeSet<>(job.properties().keySet());
    inherited.forEach(level -> keys.addAll(level.commandKeys()));
    return keys;
  }

  /** Returns a property that is not blank. */
  public Optional<Property> find(String key) {
    return Optional.ofNullable(get(key)).filter(property -> !property.value().isBlank());
  }

  /** Returns the properties whose keys start with the prefix, by the rest of their keys. */
  public Map<String, Property> under(String prefix) {
    Map<String, Property> found = new HashMap<>();
    Stream.concat(inherited.stream().map(InheritedLayer::keys), Stream.of(job.properties()))
        .flatMap(layer -> layer.entrySet().stream())
        .filter(entry -> entry.getKey().startsWith(prefix))
        .forEachOrdered(
            entry -> found.put(entry.getKey().substring(prefix.length()), entry.getValue()));
    return found;
  }

  /** Returns an error unless the job has exactly one of the keys. */
  public Optional<Finding> checkOneOf(List<String> keys) {
    List<String> given = keys.stream().filter(key -> find(key).isPresent()).toList();
    return Alternatives.fault(job.type(), keys, given)
        .map(
            message ->
                Finding.error(
                    given.isEmpty() ? job.location() : find(given.get(1)).orElseThrow().origin(),
                    message));
  }

  /** Returns an error if the key's value needs no substitution and the parser refuses it. */
  public Optional<Finding> checkValue(String key, ValueParser parser) {
    return find(key)
        .filter(property -> Property.isLiteral(property.value()))
        .flatMap(any -> checkAsWritten(key, parser));
  }

  /** Returns an error if the parser refuses the key's value as it is written. */
  public Optional<Finding> checkAsWritten(String key, ValueParser parser) {
    return find(key)
        .flatMap(
            property -> {
              try {
                parser.parse(property.value().strip());
                return Optional.empty();
              } catch (InvalidJobException e) {
                return Optional.of(
                    Finding.error(property.origin(), String.valueOf(e.getMessage())));
              }
            });
  }

  /** Reads a value in the same way as the job type does when the job starts. */
  public interface ValueParser {
    void parse(String value) throws InvalidJobException;
  }
}
