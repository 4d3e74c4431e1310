package dev.headway.jobtracker.properties;

import dev.headway.core.Masks;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.project.PropertyResolver;
import dev.headway.core.project.Secret;
import dev.headway.core.run.RunOptions;
import dev.headway.core.task.Assignment;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.Outcome;
import dev.headway.jobtracker.catalog.Amendments;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.FailurePolicy;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lays a job's properties over each other in Azkaban's order of precedence. */
public final class JobProperties {
  private static final Location PARAMETER = Location.of("a flow parameter");
  private static final Location OVERRIDE = Location.of("the job's override");
  private static final Location SECRET = Location.of("a secret of the project");
  private static final Pattern COMPUTED_SECRET = Pattern.compile("\\$\\{secret\\.[\\w.]*\\$\\{");
  private static final Location RUNTIME_PROPERTY = Location.of("a runtime property");

  /** Long enough for any real delay, and short enough that adding it to a time cannot overflow. */
  private static final Pattern COUNT = Pattern.compile("\\d{1,15}");

  private final Supplier<SiteDefaults> defaults;
  private final PropertyResolver resolver;
  private final Amendments amendments;
  private final GeneratedProperties generated;
  private final ZoneId zone;
  private final boolean parametersWin;

  public JobProperties(
      Settings settings,
      Supplier<SiteDefaults> defaults,
      PropertyResolver resolver,
      Amendments amendments) {
    this.amendments = amendments;
    this.defaults = defaults;
    this.resolver = resolver;
    this.generated = new GeneratedProperties(settings);
    this.zone = settings.clock().getZone();
    this.parametersWin = settings.flag("azkaban.executor.runtimeProps.override.eager", false);
  }

  /** The order to start the job's present attempt, or one at a task that it has planned. */
  public Action.Launch launch(
      AttemptId attempt,
      Run run,
      Job job,
      Map<String, String> ofTask,
      @Nullable Assignment assignment) {
    Map<String, Property> merged = merge(run, job, job.attempt());
    put(ofTask, Location.GENERATED, merged);
    NodeDefinition definition = job.node().definition();
    return new Action.Launch(
        attempt,
        definition.name(),
        definition.type(),
        run.graph().version().archiveHash(),
        definition.directory(),
        merged,
        verbatimKeys(merged),
        secretsIn(run, merged),
        amendments.proxyUsers(run.submission().projectId()),
        assignment);
  }

  private static Set<String> verbatimKeys(Map<String, Property> merged) {
    Set<String> verbatim = new HashSet<>();
    merged.forEach(
        (key, property) -> {
          if (property.origin().equals(Location.GENERATED) && property.value().contains("$")) {
            verbatim.add(key);
          }
        });
    return verbatim;
  }

  /**
   * A job gets the secrets that it names, and those that reach it as a parent's output, which its
   * log must mask.
   */
  private Map<String, String> secretsIn(Run run, Map<String, Property> merged) {
    Map<String, String> used = new HashMap<>();
    amendments
        .secrets(run.submission().projectId())
        .forEach(
            (name, secret) -> {
              String key = Secret.PREFIX + name;
              String reference = "${" + key + "}";
              if (merged.values().stream()
                  .map(Property::value)
                  .anyMatch(
                      value ->
                          value.contains(reference)
                              || value.contains(secret)
                              || COMPUTED_SECRET.matcher(value).find())) {
                used.put(key, secret);
              }
            });
    return used;
  }

  /**
   * Outputs are stored as they are, so a secret in one is replaced by its name, which the job's
   * children resolve again. A short one is left, since it could be any word.
   */
  public Outcome withoutSecrets(Run run, Outcome outcome) {
    if (outcome.outputs().isEmpty()) {
      return outcome;
    }
    Map<String, String> outputs = new HashMap<>(outcome.outputs());
    amendments.secrets(run.submission().projectId()).entrySet().stream()
        .filter(secret -> secret.getValue().length() >= Masks.SHORTEST)
        .sorted(Comparator.comparingInt(secret -> -secret.getValue().length()))
        .forEach(
            secret ->
                outputs.replaceAll(
                    (key, value) ->
                        value.replace(
                            secret.getValue(), "${" + Secret.PREFIX + secret.getKey() + "}")));
    return new Outcome(outcome.kind(), outcome.exitCode(), outcome.reason(), outputs);
  }

  /** As one of the job's attempts has them, but for the paths that its worker adds. */
  public Values ofJob(Run run, Job job, int attempt, long now) {
    return values(run, merge(run, job, attempt), now);
  }

  /** What is set for the flow as a whole. */
  public Values ofFlow(Run run, long now) {
    Map<String, Property> merged = new HashMap<>(defaults.get().common());
    merged.putAll(generated.ofRun(run));
    put(
        run.graph().settings(),
        Location.of("the settings of flow " + run.submission().flow()),
        merged);
    putParameters(run, merged);
    return values(run, merged, now);
  }

  private Values values(Run run, Map<String, Property> merged, long now) {
    Set<String> verbatim = verbatimKeys(merged);
    amendments
        .secrets(run.submission().projectId())
        .forEach(
            (name, secret) -> {
              merged.put(Secret.PREFIX + name, new Property(secret, SECRET));
              verbatim.add(Secret.PREFIX + name);
            });
    return new Values(merged, verbatim, resolver, Instant.ofEpochMilli(now).atZone(zone));
  }

  /** A value that cannot be resolved or read counts as absent; validation warns of it. */
  public FailurePolicy failurePolicy(Run run, Job job, long now) {
    Values values = ofJob(run, job, job.attempt(), now);
    return new FailurePolicy(
        (int) Math.min(Integer.MAX_VALUE, count(resolve("retries", values))),
        count(resolve("retry.backoff", values)),
        Boolean.parseBoolean(resolve("job.succeed.on.failure", values)),
        Boolean.parseBoolean(resolve("headway.idempotent", values)));
  }

  private static String resolve(String key, Values values) {
    try {
      return values.get(key).orElse("");
    } catch (InvalidJobException e) {
      // The worker met the same fault, and it is the reason that the attempt gives for failing.
      return "";
    }
  }

  private static long count(String text) {
    return COUNT.matcher(text).matches() ? Long.parseLong(text) : 0;
  }

  /**
   * One key as it is written, with no substitution and no outputs. Scheduling needs a few of every
   * job's, and cannot afford to merge them all.
   */
  public Optional<String> literal(Run run, Node job, String key) {
    RunOptions options = run.submission().options();
    String parameter =
        options.parameters().getOrDefault(key, valueIn(run.graph().flow().parameters(), key));
    String found = parametersWin ? parameter : null;
    for (Node node = job; found == null && !node.isTop(); node = node.flow()) {
      found = options.nodeProperties().getOrDefault(node.nestedId(), Map.of()).get(key);
      if (found == null) {
        Optional<Map<String, String>> override =
            amendments.override(
                run.submission().projectId(), run.submission().version(), node.position());
        found =
            override.isPresent()
                ? override.get().get(key)
                : valueIn(node.definition().properties(), key);
      }
    }
    found = found != null ? found : parameter;
    found = found != null ? found : valueIn(run.graph().flow().config(), key);
    for (String folder = job.definition().directory();
        found == null && !folder.isEmpty();
        folder = folder.substring(0, Math.max(0, folder.lastIndexOf('/')))) {
      found = valueIn(run.graph().project().directories().get(folder), key);
    }
    found = found != null ? found : valueIn(run.graph().project().directories().get(""), key);
    found =
        found != null ? found : valueIn(defaults.get().byType().get(job.definition().type()), key);
    found = found != null ? found : valueIn(defaults.get().common(), key);
    return Optional.ofNullable(found).map(String::strip).filter(value -> !value.isEmpty());
  }

  /** Whether a key that is not a generated one has a value, from whatever level. */
  public boolean isSet(Run run, Node job, String key) {
    for (Node node = job; !node.isTop(); node = node.flow()) {
      if (run.inputs(node).containsKey(key)) {
        return true;
      }
    }
    return literal(run, job, key).isPresent();
  }

  private static @Nullable String valueIn(@Nullable Map<String, Property> properties, String key) {
    Property property = properties == null ? null : properties.get(key);
    return property == null ? null : property.value();
  }

  private Map<String, Property> merge(Run run, Job job, int attempt) {
    Node node = job.node();
    NodeDefinition definition = node.definition();
    List<Node> flows = node.embeddingFlows();
    Map<String, Property> merged = new HashMap<>(64);

    merged.put("user.to.proxy", new Property(run.submission().user(), Location.GENERATED));
    SiteDefaults site = defaults.get();
    merged.putAll(site.common());
    merged.putAll(site.byType().getOrDefault(definition.type(), Map.of()));
    merged.putAll(run.graph().project().inheritedIn(definition.directory()));
    merged.putAll(generated.ofRun(run));
    merged.putAll(run.graph().flow().config());
    putParameters(run, merged);
    for (Node flow : flows) {
      putOutputsAndOwnKeys(run, flow, merged);
      putRuntimeProperties(run, flow, merged);
    }
    putOutputsAndOwnKeys(run, node, merged);
    if (parametersWin) {
      putParameters(run, merged);
      flows.forEach(flow -> putRuntimeProperties(run, flow, merged));
    }
    putRuntimeProperties(run, node, merged);
    put(generated.ofJob(run, node, attempt), Location.GENERATED, merged);
    Optional.ofNullable(site.proxyUserByType().get(definition.type()))
        .ifPresent(
            user -> merged.put("user.to.proxy", new Property(user.strip(), Location.GENERATED)));
    // Otherwise a job that inherits its type would see that of the flow around it.
    merged.put("type", new Property(definition.type(), definition.location()));
    return merged;
  }

  private static void putParameters(Run run, Map<String, Property> merged) {
    merged.putAll(run.graph().flow().parameters());
    put(run.submission().options().parameters(), PARAMETER, merged);
  }

  private void putOutputsAndOwnKeys(Run run, Node node, Map<String, Property> merged) {
    merged.putAll(run.inputs(node));
    merged.putAll(
        amendments
            .override(run.submission().projectId(), run.submission().version(), node.position())
            .map(keys -> Property.from(OVERRIDE, keys))
            .orElse(node.definition().properties()));
  }

  private static void putRuntimeProperties(Run run, Node node, Map<String, Property> merged) {
    put(
        run.submission().options().nodeProperties().getOrDefault(node.nestedId(), Map.of()),
        RUNTIME_PROPERTY,
        merged);
  }

  private static void put(
      Map<String, String> values, Location origin, Map<String, Property> merged) {
    values.forEach((key, value) -> merged.put(key, new Property(value, origin)));
  }
}
