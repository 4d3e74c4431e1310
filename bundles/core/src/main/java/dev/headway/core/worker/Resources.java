package dev.headway.core.worker;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a worker's machine has. Sizes are in bytes, and what is not known is -1.
 *
 * @param memory how much the jobs on it may ask for between them
 * @param load the number of processes that wanted a processor, over the last minute
 * @param port that of its status page; -1 for a server's own worker
 * @param refusal why it takes no work at present, to follow "worker w1"
 */
public record Resources(
    Set<String> labels,
    long memory,
    long freeMemory,
    int processors,
    double load,
    long freeDisk,
    int port,
    @Nullable String refusal,
    Confinement confinement) {
  public static final Resources UNKNOWN = new Resources(Set.of(), -1, -1, 1, -1, -1, -1, null);

  public Resources {
    confinement =
        requireNonNullElse(
            confinement, new Confinement(Confinement.Kind.UNAVAILABLE, "It runs release 0.1.0."));
  }

  /** With confinement turned off. */
  public Resources(
      Set<String> labels,
      long memory,
      long freeMemory,
      int processors,
      double load,
      long freeDisk,
      int port,
      @Nullable String refusal) {
    this(labels, memory, freeMemory, processors, load, freeDisk, port, refusal, Confinement.OFF);
  }

  /** From a list with commas or spaces. */
  public static Set<String> labelsIn(String list) {
    return Stream.of(list.split("[,\\s]+"))
        .filter(label -> !label.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public boolean isRemote() {
    return port >= 0;
  }

  /** In percent. */
  public double processorUse() {
    return Math.max(0, Math.min(100, 100 * load / processors));
  }
}
