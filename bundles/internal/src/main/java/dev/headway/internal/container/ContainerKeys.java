package dev.headway.internal.container;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;

/** The job properties that choose an image, its resources and a Pod's template. */
public final class ContainerKeys {
  public static final String IMAGE = "headway.image";
  public static final String MEMORY = "headway.memory";
  public static final String CPUS = "headway.cpus";
  public static final String TEMPLATE = "headway.pod.template";

  public static final Set<String> ALL = Set.of(IMAGE, MEMORY, CPUS, TEMPLATE);

  /** The job types that run in the image that a job names. */
  public static final Set<String> TYPES = Set.of("command", "shell", "python");

  private ContainerKeys() {}

  /**
   * Parses a number of processors such as {@code 0.5} or {@code 500m}, and returns it in
   * thousandths.
   */
  public static Optional<Long> milliCpus(String text) {
    if (!text.matches("\\d{1,4}(\\.\\d{1,3})?|\\d{1,7}m")) {
      return Optional.empty();
    }
    long thousandths =
        text.endsWith("m")
            ? Long.parseLong(text.replace("m", ""))
            : new BigDecimal(text).movePointRight(3).longValue();
    // Linux gives no process less than a hundredth of a processor.
    return Optional.of(thousandths).filter(any -> thousandths >= 10);
  }

  public static boolean isTemplateName(String text) {
    return text.matches("\\w[\\w-]{0,62}");
  }
}
