package dev.headway.core.worker;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The resources of a worker's machine, as the worker reports them. Sizes are in bytes, and an
 * unknown value is -1.
 *
 * @param labels the labels that jobs can ask for
 * @param memory the total memory that the worker's jobs may reserve
 * @param freeMemory the memory that is currently available on the machine
 * @param processors the number of processors
 * @param load the system's load average over the last minute
 * @param freeDisk the free space on the file system of the worker's folder
 * @param port the port of the worker's status page, or -1 for a server's built-in worker
 * @param refusal why the worker currently accepts no work, as a phrase that can follow "worker w1",
 *     or null if it accepts work
 * @param confinement how the worker isolates jobs. Null, which a worker of release 0.1.0 sends, is
 *     read as unavailable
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
  /** A placeholder for a worker whose resources are not known. */
  public static final Resources UNKNOWN = new Resources(Set.of(), -1, -1, 1, -1, -1, -1, null);

  public Resources {
    confinement =
        requireNonNullElse(
            confinement, new Confinement(Confinement.Kind.UNAVAILABLE, "It runs release 0.1.0."));
  }

  /** Creates the resources of a worker whose confinement is turned off. */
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

  /** Parses a list of labels that are separated by commas or whitespace. */
  public static Set<String> labelsIn(String list) {
    return Stream.of(list.split("[,\\s]+"))
        .filter(label -> !label.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns whether the worker is a separate process, rather than a server's built-in worker. */
  public boolean isRemote() {
    return port >= 0;
  }

  /** Returns the load as a percentage of the processors, from 0 to 100. */
  public double processorUse() {
    return Math.max(0, Math.min(100, 100 * load / processors));
  }
}
