package dev.headway.jobtracker.simulation;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.fake.NodeSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of a {@link ModelRun}. Derived values are recomputed on each call. */
final class ModelNode {
  private static final Pattern MACRO = Pattern.compile("(all|one)_[a-z]+");
  private static final Pattern TEST = Pattern.compile("\\$\\{(\\w+):verdict} (==|!=) 'yes'");
  private static final Pattern LIMIT = Pattern.compile("\\$\\{(\\w+):share} < 2\\.5");
  private static final Set<Status> GOOD =
      Set.of(Status.SUCCEEDED, Status.FAILED_SUCCEEDED, Status.SKIPPED);
  private static final Set<Status> BAD = Set.of(Status.FAILED, Status.KILLED, Status.CANCELLED);

  final NodeSpec spec;
  final String id;
  final @Nullable ModelNode flow;
  final Map<String, ModelNode> nodes = new TreeMap<>();
  Status status = Status.READY;
  int attempt;
  long notBefore;
  boolean cancelledByStop;

  /**
   * Whether this is a flow that is FAILED only because of an unhandled failure that it continued
   * after.
   */
  boolean continuedAfterFailure;

  Optional<String> ownVerdict = Optional.empty();

  ModelNode(NodeSpec spec, @Nullable ModelNode flow) {
    this.spec = spec;
    this.flow = flow;
    this.id = flow == null ? "" : flow.flow == null ? spec.name() : flow.id + ":" + spec.name();
    spec.nodes().forEach(node -> nodes.put(node.name(), new ModelNode(node, this)));
  }

  Stream<ModelNode> withDescendants() {
    return Stream.concat(
        Stream.of(this), nodes.values().stream().flatMap(ModelNode::withDescendants));
  }

  List<ModelNode> parents() {
    return spec.parents().stream().sorted().map(name -> flow.nodes.get(name)).toList();
  }

  List<ModelNode> children() {
    return flow.nodes.values().stream()
        .filter(other -> other.spec.parents().contains(spec.name()))
        .toList();
  }

  List<ModelNode> endNodes() {
    return nodes.values().stream().filter(node -> node.children().isEmpty()).toList();
  }

  boolean hasEnded() {
    return GOOD.contains(status) || BAD.contains(status);
  }

  boolean isBad() {
    return (BAD.contains(status) && !continuedAfterFailure) || isAffectedByFailure();
  }

  /**
   * Returns whether the node failed or was stopped, or did not run because an upstream node did.
   */
  boolean isAffectedByFailure() {
    return switch (status) {
      case FAILED, KILLED -> !continuedAfterFailure;
      case CANCELLED ->
          cancelledByStop || parents().stream().anyMatch(ModelNode::isAffectedByFailure);
      case SKIPPED -> !macroHolds() && parents().stream().anyMatch(ModelNode::isAffectedByFailure);
      default -> false;
    };
  }

  String macro() {
    Matcher macro = MACRO.matcher(String.valueOf(spec.condition()));
    return macro.find() ? macro.group() : "all_success";
  }

  boolean macroHolds() {
    Stream<ModelNode> parents = parents().stream();
    return switch (macro()) {
      case "all_success" -> parents.noneMatch(ModelNode::isBad);
      case "all_failed" -> parents.allMatch(ModelNode::isBad);
      case "one_success" -> !parents.allMatch(ModelNode::isBad);
      case "one_failed" -> parents.anyMatch(ModelNode::isBad);
      default -> true;
    };
  }

  /**
   * Evaluates the condition's text. The macro counts as true there, so an alternative joined to it
   * with || never matters.
   */
  boolean textHolds() {
    String text = String.valueOf(spec.condition());
    Matcher test = TEST.matcher(text);
    return !test.find()
        || text.contains("||")
        || flow.nodes.get(test.group(1)).verdict().equals(Optional.of("yes"))
            == test.group(2).equals("==");
  }

  /**
   * Returns the node whose output {@code share} this node's condition compares with a number, if
   * there is one.
   */
  Optional<ModelNode> comparedNode() {
    Matcher limit = LIMIT.matcher(String.valueOf(spec.condition()));
    return limit.find() ? Optional.of(flow.nodes.get(limit.group(1))) : Optional.empty();
  }

  /**
   * Returns whether the run continued after this node's failure, although only all_done children
   * ran.
   */
  boolean isUnhandledFailure() {
    return (status == Status.FAILED || status == Status.KILLED)
        && !continuedAfterFailure
        && !children().isEmpty()
        && children().stream().noneMatch(child -> child.macro().equals("all_success"))
        && children().stream()
            .allMatch(
                child -> child.macro().equals("all_done") || child.status == Status.CANCELLED);
  }

  /**
   * Returns the output {@code verdict}. A simulated job that has it also has a {@code share}: 0.5
   * with "yes", and otherwise 10.4.
   */
  Optional<String> verdict() {
    return spec.isFlow() && (status == Status.SUCCEEDED || continuedAfterFailure)
        ? lastVerdict(endNodes())
        : ownVerdict;
  }

  /**
   * Returns the {@code verdict} that this node receives: from its direct parents, or else from the
   * parents of an enclosing flow.
   */
  Optional<String> verdictSeen() {
    return flow == null ? Optional.empty() : lastVerdict(parents()).or(flow::verdictSeen);
  }

  private static Optional<String> lastVerdict(List<ModelNode> byName) {
    return byName.stream()
        .flatMap(node -> node.verdict().stream())
        .reduce((first, second) -> second);
  }

  String property(String key, String otherwise) {
    return spec.properties()
        .getOrDefault(key, flow == null ? otherwise : flow.property(key, otherwise));
  }
}
