package dev.headway.triggers.condition;

import dev.headway.core.trigger.TriggerCondition;
import java.io.IOException;
import java.util.Optional;

/** Evaluates one type of condition. */
interface TriggerConditionCheck {
  /**
   * Returns what is still missing, as a phrase that follows "Waiting for", or empty if the
   * condition is met.
   */
  Optional<String> missing(TriggerCondition.Question question) throws IOException;
}
