package dev.headway.jobtracker.properties;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.ControlKey;
import dev.headway.internal.project.PropertyReferenceGraph;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.Run;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Refuses a flow parameter that would have no effect: one that is misspelt, one whose value cannot
 * be parsed, or one that every job which uses it overrides. Any other parameter is accepted,
 * because a job can read it from its properties file.
 */
final class ParameterCheck {
  private final Run run;
  private final PropertyPrecedence precedence;
  private final Set<String> parameters;
  private final Set<String> disabled;

  /** The names that the properties of the flow's jobs refer to. */
  private final Set<String> referenced = new TreeSet<>();

  /** The keys that have a value without the parameters. */
  private final Set<String> defined = new TreeSet<>();

  /**
   * Whether the project uses the key {@code timeout} for its own purpose, with a value that is not
   * a valid Headway timeout.
   */
  private boolean hasOwnTimeout;

  /** Creates a check. The run may be a draft that has not been accepted. */
  ParameterCheck(Run run, PropertyPrecedence precedence) {
    this.run = run;
    this.precedence = precedence;
    this.parameters = new TreeSet<>(run.submission().options().parameters().keySet());
    this.disabled = Set.copyOf(run.submission().options().disabled());
  }

  void run() {
    gatherNames();
    RunOptions options = run.submission().options();
    Stream.concat(Stream.of(options.parameters()), options.nodeProperties().values().stream())
        .forEach(this::checkControls);
    for (String key : parameters) {
      if (defined.contains(key)) {
        refuseIfShadowed(key);
      } else if (!referenced.contains(key)) {
        refuseIfMisspelt(key);
      }
    }
    options.nodeProperties().values().stream()
        .flatMap(properties -> properties.keySet().stream())
        .filter(key -> !defined.contains(key) && !referenced.contains(key))
        .forEach(this::refuseIfMisspelt);
    options
        .nodeProperties()
        .forEach(
            (node, properties) -> properties.keySet().forEach(key -> refuseIfUnused(node, key)));
  }

  /** Refuses to move a run to a version in which one of its parameters has lost its effect. */
  void compareWith(ParameterCheck older) {
    gatherNames();
    older.gatherNames();
    Set<String> newNames = new TreeSet<>(referenced);
    newNames.removeAll(older.referenced);
    newNames.removeIf(name -> name.contains(".") || parameters.contains(name));
    for (String key : parameters) {
      boolean mayBeRenamed = !referenced.contains(key) && !newNames.isEmpty();
      if (older.referenced.contains(key)
          && older.shadowingJob(key).isEmpty()
          && (mayBeRenamed || shadowingJob(key).isPresent())) {
        throw RefusedException.conflict(
            "In version %d, no job would see the run's parameter '%s'%s. Start a new run."
                .formatted(
                    run.graph().version().version(),
                    key,
                    mayBeRenamed ? ", and the flow now uses " + String.join(", ", newNames) : ""));
      }
    }
  }

  /**
   * Refuses a variable that is set for a node unless some job in that node uses it without
   * overriding it.
   */
  private void refuseIfUnused(String nestedId, String key) {
    if (!referenced.contains(key) || key.contains(".")) {
      return;
    }
    Set<String> node = Set.of(nestedId);
    boolean isSeen =
        jobs()
            .filter(job -> !job.isEnabled(node))
            .map(this::propertiesOf)
            .anyMatch(
                properties ->
                    PropertyPrecedence.isFromRequest(requireNonNull(properties.get(key)))
                        && uses(properties, key));
    if (!isSeen) {
      throw RefusedException.invalid(
          "Setting '%s' for %s would have no effect: no job there uses it, or each that does sets its own. Set it for the job that uses it."
              .formatted(key, nestedId));
    }
  }

  private Map<String, Property> propertiesOf(Node job) {
    PropertyMerge merge = new PropertyMerge();
    precedence.visit(run, job, merge);
    return merge.merged;
  }

  private void checkControls(Map<String, String> values) {
    ControlKey.checkAll(values);
    if (!referenced.contains(ControlKey.TIMEOUT.key()) && !hasOwnTimeout) {
      ControlKey.TIMEOUT.check(values);
    }
  }

  private void gatherNames() {
    defined.addAll(run.graph().flow().declarations().keySet());
    // Most levels are the same map object for every job, so each map is scanned only once.
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    PropertyPrecedence.Visitor names =
        new PropertyPrecedence.Visitor() {
          @Override
          public void properties(Map<String, Property> level) {
            if (seen.add(level)) {
              level.forEach(ParameterCheck.this::collectNames);
            }
          }

          @Override
          public void values(Map<String, String> level, Location origin) {
            level.forEach((key, value) -> collectNames(key, new Property(value, origin)));
          }
        };
    jobs().forEach(job -> precedence.visit(run, job, names));
  }

  private void collectNames(String key, Property property) {
    if (!JobProperties.isSuppliedSecret(key, property)) {
      PropertyReferenceGraph.in(property).forEach(referenced::add);
    }
    if (!PropertyPrecedence.isFromRequest(property)) {
      defined.add(key);
      hasOwnTimeout |=
          key.equals(ControlKey.TIMEOUT.key())
              && !ControlKey.TIMEOUT.isValid().test(property.value());
    }
  }

  private void refuseIfMisspelt(String key) {
    if (key.equals(ControlKey.TIMEOUT.key())
        || ControlKey.ALL.stream().anyMatch(control -> control.key().equals(key))) {
      return;
    }
    Predicate<String> isFree = name -> !parameters.contains(name);
    // Keys such as table1 and table2 are meant to differ.
    List<String> candidates =
        Stream.concat(
                referenced.stream(),
                Stream.concat(ControlKey.ALL.stream(), Stream.of(ControlKey.TIMEOUT))
                    .map(ControlKey::key))
            .filter(isFree)
            .filter(name -> !withoutDigits(name).equals(withoutDigits(key)))
            .toList();
    OptionNameSuggestions.byCaseAndSeparators(
            key, Stream.concat(referenced.stream(), defined.stream()).filter(isFree))
        .or(
            () ->
                OptionNameSuggestions.byCaseAndSeparators(
                    "env." + key, defined.stream().filter(isFree)))
        .or(() -> OptionNameSuggestions.byEditDistance(key, candidates.stream()))
        .ifPresent(
            suggestion -> {
              throw RefusedException.invalid(
                  "Flow %s does not use '%s', but it uses '%s'. Give that instead, or if a job reads '%s' from its properties file, set a default for it in the project."
                      .formatted(run.submission().flow(), key, suggestion, key));
            });
  }

  private static String withoutDigits(String name) {
    return name.replaceAll("\\d", "");
  }

  private void refuseIfShadowed(String key) {
    shadowingJob(key)
        .ifPresent(
            job -> {
              throw RefusedException.invalid(
                  "The parameter '%1$s' would have no effect: every job that uses it sets its own, as %2$s does (%3$s). Move that value to the flow's config or a .properties file, or set it for that job: with --set %2$s:%1$s=VALUE, or in the API with nodeProperties."
                      .formatted(
                          key,
                          job.nestedId(),
                          requireNonNull(propertiesOf(job).get(key)).origin()));
            });
  }

  /** Returns the first job that uses the parameter, if every job that uses it overrides it. */
  private Optional<Node> shadowingJob(String key) {
    // A key that nothing refers to, such as retries, is read by the job itself or by Headway.
    boolean isVariable = referenced.contains(key) && !key.startsWith("env.");
    Optional<Node> first = Optional.empty();
    for (Node job : jobs().filter(this::isEnabled).toList()) {
      Map<String, Property> properties = propertiesOf(job);
      if (isVariable ? uses(properties, key) : job.startsProcesses()) {
        if (PropertyPrecedence.isParameter(requireNonNull(properties.get(key)))) {
          return Optional.empty();
        }
        first = first.or(() -> Optional.of(job));
      }
    }
    return first;
  }

  private boolean uses(Map<String, Property> properties, String key) {
    return PropertyReferenceGraph.usedBy(properties, referenced).contains(key);
  }

  private Stream<Node> jobs() {
    return run.graph().nodes().stream().filter(node -> !node.isFlow());
  }

  private boolean isEnabled(Node job) {
    return job.isEnabled(disabled);
  }
}
