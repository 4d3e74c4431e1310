package dev.headway.project.check;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.container.ContainerKeys;
import dev.headway.internal.project.ControlKey;
import dev.headway.project.archive.ProjectText;
import dev.headway.project.check.ReferenceWalk.Fault;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.GeneratedKeys;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.limit.StepBudget;
import dev.headway.project.substitution.SubstitutionPreview;
import dev.headway.project.text.MessageText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Checks the keys that one job sees, and reports those that are missing, do not resolve or have an
 * invalid value.
 */
final class PropertyCheck {
  private final Map<String, JobTypeDescription> types = new HashMap<>();
  private final Set<String> definedKeys;
  private final StepBudget budget;
  private final Findings findings;
  private final ControlCheck controls;
  private final SubstitutionCheck substitutions;
  private final ScriptFileCheck scripts;

  PropertyCheck(
      ProjectDefinition project, CheckContext context, StepBudget budget, Findings findings) {
    for (JobTypeDescription type : context.jobTypes()) {
      types.put(type.name(), type);
    }
    this.definedKeys = context.definedKeys();
    this.budget = budget;
    this.findings = findings;
    SubstitutionPreview preview = new SubstitutionPreview();
    this.controls =
        new ControlCheck(preview, context.usage(), new ProjectText(context.archive()), findings);
    this.substitutions = new SubstitutionCheck(project, preview, context.usage(), findings);
    this.scripts = new ScriptFileCheck(context.archive(), context.topFolder(), preview, findings);
  }

  /** Reports the findings that can be decided only after every job has been checked. */
  void finish() {
    controls.reportTimeouts();
  }

  /**
   * Follows the references of the inherited keys once, so that each job needs to follow only those
   * of its own keys and of the unresolved inherited keys.
   */
  InheritedScope scope(LayeredProperties inherited, FlowDefinition flow, boolean receivesOutputs) {
    Set<String> defined = definedKeys;
    if (flow.declaredParameters() != null) {
      defined = new HashSet<>(definedKeys);
      defined.addAll(flow.declarations().keySet());
    }
    Set<String> unresolved = new TreeSet<>();
    Set<String> unchecked = new TreeSet<>();
    if (inherited != LayeredProperties.NONE) {
      ReferenceWalk walk = new ReferenceWalk(inherited, Set.of(), Set.of(), defined, budget);
      for (String key : inherited.keys().toList()) {
        if (SubstitutionCheck.appliesTo(requireNonNull(inherited.get(key)))) {
          unchecked.add(key);
        }
        for (Fault fault : walk.from(key)) {
          if (fault instanceof Fault.Undefined undefined) {
            unresolved.add(undefined.key());
          } else if (fault instanceof Fault.Circular circular) {
            unresolved.add(circular.keys().get(0));
          }
        }
      }
    }
    return new InheritedScope(
        inherited,
        unresolved,
        unchecked,
        defined,
        flow.declaredParameters() != null,
        receivesOutputs);
  }

  void check(NodeDefinition job, InheritedScope scope, boolean parentsHaveOutputs) {
    LayeredProperties keys = scope.inherited().with(job.properties());
    JobTypeDescription type = types.get(job.type());
    boolean receivesOutputs = parentsHaveOutputs || scope.receivesOutputs();
    if (type != null) {
      checkRequired(job, type, keys, scope);
      checkImage(job, type);
    }
    Set<String> verbatimKeys = type == null ? Set.of() : type.verbatimKeys();
    controls.check(job, keys);
    scripts.check(job, keys);
    checkSubstitutions(job, scope, keys, verbatimKeys);
    List<String> starts = new ArrayList<>(scope.unresolved());
    for (Map.Entry<String, Property> property : job.properties().entrySet()) {
      if (property.getValue().value().contains("${")) {
        starts.add(property.getKey());
      }
    }
    budget.spend(scope.unresolved().size() + (long) job.properties().size());
    if (starts.isEmpty()) {
      return;
    }
    ReferenceWalk walk =
        new ReferenceWalk(
            keys, job.properties().keySet(), verbatimKeys, scope.definedKeys(), budget);
    for (String key : starts) {
      for (Fault fault : walk.from(key)) {
        report(fault, job, keys, scope, receivesOutputs);
        if (!job.properties().containsKey(key)) {
          scope.unresolved().remove(key);
        }
      }
    }
  }

  private void checkSubstitutions(
      NodeDefinition job, InheritedScope scope, LayeredProperties keys, Set<String> verbatimKeys) {
    budget.spend(scope.unchecked().size());
    for (String key : List.copyOf(scope.unchecked())) {
      if (!job.properties().containsKey(key)) {
        substitutions.check(key, job, keys, verbatimKeys.contains(key));
        scope.unchecked().remove(key);
      }
    }
    job.properties()
        .forEach(
            (key, property) -> {
              if (SubstitutionCheck.appliesTo(property)) {
                substitutions.check(key, job, keys, verbatimKeys.contains(key));
              }
            });
  }

  /** An image that the job inherits is meant for the flow's other jobs. */
  private void checkImage(NodeDefinition job, JobTypeDescription type) {
    Property image = job.properties().get(ContainerKeys.IMAGE);
    // A site's alias has the summary of the type that it stands for.
    if (image != null
        && !image.value().isBlank()
        && !type.isInstant()
        && ContainerKeys.TYPES.stream()
            .map(types::get)
            .noneMatch(base -> base != null && base.summary().equals(type.summary()))) {
      findings.error(
          image.origin(),
          "A job of type %s cannot run in an image. Only command, shell and python can."
              .formatted(type.name()));
    }
  }

  private void checkRequired(
      NodeDefinition job, JobTypeDescription type, LayeredProperties keys, InheritedScope scope) {
    for (PropertyDescription property : type.properties()) {
      String key = property.key();
      if (property.required()
          && keys.unlessBlank(key) == null
          && !scope.definedKeys().contains(key)) {
        MissingKey missing =
            new MissingKey(
                    job.location(),
                    "Set it. If a flow parameter or an output gives the value, set it to ${name}.")
                .orMisspelling(key, job.properties());
        // A job that sets some required key may be meant to get the others from flow parameters, so
        // it gets only a warning.
        boolean saysWhatToRun =
            type.properties().stream()
                .anyMatch(other -> other.required() && keys.unlessBlank(other.key()) != null);
        findings.report(
            !saysWhatToRun,
            missing.location(),
            "The job %s has no %s, which the type %s needs. %s"
                .formatted(quote(job.name()), quote(key), quote(type.name()), missing.advice()));
      }
    }
  }

  private void report(
      Fault fault,
      NodeDefinition job,
      LayeredProperties keys,
      InheritedScope scope,
      boolean receivesOutputs) {
    if (fault instanceof Fault.Circular circular && isParameter(circular, job, keys)) {
      String key = circular.keys().get(0);
      report(
          new Fault.Undefined(key, requireNonNull(keys.get(key)).origin(), key),
          job,
          keys,
          scope,
          receivesOutputs);
    } else if (fault instanceof Fault.Undefined undefined) {
      findings.warning(
          undefined.origin(),
          String.format(
              "%s uses %s, which is not defined. The %s will fail unless %s.",
              quote(undefined.key()),
              quote("${" + undefined.name() + "}"),
              ControlKey.isNotificationKey(undefined.key()) ? "notice" : "job",
              scope.declaresParameters()
                  ? (receivesOutputs ? "a parent's output sets it, or " : "")
                      + "the flow declares it under 'parameters'"
                  : (receivesOutputs ? "a parent's output or " : "") + "a flow parameter sets it"),
          undefined.name(),
          () ->
              Stream.of(keys.keys(), scope.definedKeys().stream(), GeneratedKeys.ALL.stream())
                  .flatMap(names -> names)
                  .iterator());
    } else if (fault instanceof Fault.Circular circular) {
      // Rotate the cycle so that its message is the same whichever key the walk entered it by.
      List<String> cycle = new ArrayList<>(circular.keys());
      Collections.rotate(cycle, -cycle.indexOf(Collections.min(cycle)));
      findings.error(
          requireNonNull(keys.get(cycle.get(0))).origin(),
          String.format(
              "%s is circular (%s), so the job will fail. A key cannot use itself, even to"
                  + " extend an inherited value; give one a new name.",
              quote(cycle.get(0)), MessageText.cycle(cycle)));
    }
  }

  /** An inherited {@code day: ${day}} declares a key that a flow parameter is to replace. */
  private static boolean isParameter(
      Fault.Circular circular, NodeDefinition job, LayeredProperties keys) {
    String key = circular.keys().get(0);
    return circular.keys().size() == 1
        && !job.properties().containsKey(key)
        && requireNonNull(keys.get(key)).value().strip().equals("${" + key + "}");
  }
}
