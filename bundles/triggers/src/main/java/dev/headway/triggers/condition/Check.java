package dev.headway.triggers.condition;

import dev.headway.core.trigger.TriggerCondition;
import java.io.IOException;
import java.util.Optional;

/** How one of Headway's own conditions is answered. */
interface Check {
  /** What is still missing, to follow "Waiting for". Empty once nothing is. */
  Optional<String> missing(TriggerCondition.Question question) throws IOException;
}
