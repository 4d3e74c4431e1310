package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.util.List;
import java.util.Optional;

/** Keys of which a job must have exactly one, such as a script's text and a script's file. */
public final class Alternatives {
  private Alternatives() {}

  /** Returns the one key that the job has. */
  public static String choose(TaskContext task, List<String> keys) throws InvalidJobException {
    List<String> given = keys.stream().filter(key -> task.property(key).isPresent()).toList();
    Optional<String> fault = fault(task.type(), keys, given);
    if (fault.isPresent()) {
      throw new InvalidJobException(fault.get());
    }
    return given.get(0);
  }

  static Optional<String> fault(String type, List<String> keys, List<String> given) {
    if (given.isEmpty()) {
      return Optional.of(
          "A job of type %s needs the property '%s' or '%s'."
              .formatted(
                  type,
                  String.join("', '", keys.subList(0, keys.size() - 1)),
                  keys.get(keys.size() - 1)));
    }
    return given.size() == 1
        ? Optional.empty()
        : Optional.of(
            "The job has both '%s' and '%s'. Keep one.".formatted(given.get(0), given.get(1)));
  }
}
