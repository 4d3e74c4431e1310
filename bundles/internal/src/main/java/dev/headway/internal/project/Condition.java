package dev.headway.internal.project;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Decides whether a node runs, once all its parents have ended. Both the macro and the expression
 * must be true.
 */
@ProviderType
public interface Condition {
  /** A test of how the direct parents ended. */
  enum Macro {
    ALL_SUCCESS,
    ALL_FAILED,
    ALL_DONE,
    ONE_SUCCESS,
    ONE_FAILED;

    /** Tests the numbers of parents that ended well and that did not. */
    public boolean holds(int good, int bad) {
      return switch (this) {
        case ALL_SUCCESS -> bad == 0;
        case ALL_FAILED -> good == 0;
        case ALL_DONE -> true;
        case ONE_SUCCESS -> good > 0;
        case ONE_FAILED -> bad > 0;
      };
    }
  }

  /** A reference to a job's output, written {@code ${job:key}}. */
  record Output(String job, String key) {
    @Override
    public String toString() {
      return "${" + job + ":" + key + "}";
    }
  }

  /** An output is compared with a number, and is missing or is not a number. */
  final class NotANumberException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Output output;

    public NotANumberException(Output output) {
      super(output + " is not a number.");
      this.output = output;
    }

    public Output output() {
      return output;
    }
  }

  /** Returns the outputs that the condition refers to, in order and without duplicates. */
  List<Output> outputs();

  /** The macro in the text, or {@link Macro#ALL_SUCCESS} if there is none. */
  Macro macro();

  /**
   * Evaluates the text with the macro taken as true.
   *
   * @param outputs gives the outputs of a sibling by its name; empty if there are none
   */
  boolean holds(Function<String, Map<String, String>> outputs) throws NotANumberException;
}
