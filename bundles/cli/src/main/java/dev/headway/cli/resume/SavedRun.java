package dev.headway.cli.resume;

import dev.headway.core.project.Property;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.tracker.Resumption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is saved of the last local run of a flow, besides its files. It holds no secret.
 *
 * @param folder the temporary folder that the run had
 * @param identity its identity, with no skipped nodes
 * @param jobs the last result of each job, by nested id. A job that no run has reached has none
 */
public record SavedRun(
    String flow,
    String folder,
    Resumption identity,
    SavedInputs inputs,
    Map<String, JobResult> jobs,
    FileChanges files) {

  public SavedRun {
    Stream.of(flow, folder, identity, inputs, files).forEach(Objects::requireNonNull);
    jobs = Map.copyOf(jobs);
  }

  /** How a job last ended. */
  enum Ending {
    SUCCEEDED,
    FAILED,
    /** Its condition was false, or the run stopped before it. */
    NOT_RUN
  }

  /**
   * The last result of a job.
   *
   * @param generation counts the commands that have continued the run, from 1. A result is out of
   *     date if a job upstream has a later one
   * @param outputs those of its outputs that hold no secret
   * @param secretOutputs the keys of the others
   * @param parents the nested ids of the nodes that it, or a flow around it, depended on
   * @param definition a hash of the keys and the conditions of the job and of the flows around it
   */
  record JobResult(
      Ending ending,
      long generation,
      Map<String, String> outputs,
      List<String> secretOutputs,
      List<String> parents,
      String definition) {

    JobResult {
      outputs = Map.copyOf(outputs);
      secretOutputs = List.copyOf(secretOutputs);
      parents = List.copyOf(parents);
    }

    static JobResult of(NodeView job, FlowNode node, long generation, Masks secrets) {
      Ending ending =
          switch (job.status()) {
            case SUCCEEDED, FAILED_SUCCEEDED -> Ending.SUCCEEDED;
            case FAILED, KILLED -> Ending.FAILED;
            default -> Ending.NOT_RUN;
          };
      Map<String, String> plain = SavedInputs.withoutSecrets(job.outputs(), secrets);
      List<String> withheld =
          job.outputs().keySet().stream()
              .filter(key -> !plain.containsKey(key) && !JobOutputs.isMetadata(key))
              .sorted()
              .toList();
      return new JobResult(
          ending, generation, plain, withheld, parentsOf(node), definitionOf(node));
    }

    JobResult withOutputs(UnaryOperator<String> change) {
      Map<String, String> changed = new HashMap<>(outputs);
      changed.replaceAll((key, value) -> change.apply(value));
      return new JobResult(ending, generation, changed, secretOutputs, parents, definition);
    }

    boolean hasSucceeded() {
      return ending == Ending.SUCCEEDED;
    }

    /** Returns whether the job now depends on a node that this result did not wait for. */
    boolean lacksAParentOf(FlowNode job) {
      return !Set.copyOf(parents).containsAll(parentsOf(job));
    }

    boolean isOfAnotherDefinitionThan(FlowNode job) {
      return !definition.equals(definitionOf(job)) || !parents.equals(parentsOf(job));
    }

    private static List<String> parentsOf(FlowNode job) {
      return job.withEnclosing().flatMap(node -> node.parents().stream()).sorted().toList();
    }

    private static String definitionOf(FlowNode job) {
      return Hashes.of(
          job.withEnclosing()
              .map(FlowNode::definition)
              .map(
                  node ->
                      node.type()
                          + node.condition()
                          + Masks.NONE.apply(Property.values(node.properties())))
              .toList()
              .toString());
    }
  }

  /**
   * How the run's jobs have changed their copy of the project.
   *
   * @param originals for each file of the project that they changed or deleted, its fingerprint
   * @param deleted the paths that they deleted, with a folder after its contents
   * @param bytes the size of the files that are saved
   * @param omission which files are not saved and why, as a sentence, or null if all are
   */
  record FileChanges(
      Map<String, String> originals, List<String> deleted, long bytes, @Nullable String omission) {

    FileChanges {
      originals = Map.copyOf(originals);
      deleted = List.copyOf(deleted);
    }
  }
}
