package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNull;

import dev.headway.core.trigger.TriggerCondition;
import dev.headway.internal.store.TriggerStore;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;

/**
 * The condition that an event has been posted to the project.
 *
 * @param lastEvent the id of the newest event to consider. It stays fixed during one pass over the
 *     ticks; otherwise an event that arrived in the middle would go to a later tick
 */
record EventCondition(TriggerStore store, LongSupplier lastEvent) implements TriggerConditionCheck {

  @Override
  public Optional<String> missing(TriggerCondition.Question question) {
    return missing(
        question, requireNonNull(question.parameters().get(BuiltInCondition.EVENT.required)), "");
  }

  /**
   * Claims an event for the tick, or describes the event that it lacks.
   *
   * @param source the Kafka subscription whose events count too, or the empty string
   */
  Optional<String> missing(TriggerCondition.Question question, String name, String source) {
    String match = question.parameters().getOrDefault("match", "");
    Pattern pattern = Pattern.compile(match);
    List<TriggerStore.PostedEvent> matching =
        store.events(question.projectId(), name, source, question.occasion()).stream()
            .filter(
                event ->
                    event.id() <= lastEvent.getAsLong()
                        && (event.isFromKafka()
                            || pattern.matcher(new StepLimitedText(event.payload())).find()))
            .toList();
    if (!matching.isEmpty() && matching.stream().noneMatch(TriggerStore.PostedEvent::isClaimed)) {
      store.claim(matching.get(0).id(), question.occasion());
    }
    return !matching.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the event " + name + (match.isEmpty() ? "" : " with a payload that matches " + match));
  }

  /**
   * Aborts a regular expression that backtracks excessively, which would delay the conditions of
   * every other tick.
   */
  private static final class StepLimitedText implements CharSequence {
    private final String text;
    private long stepsLeft = 10_000_000;

    StepLimitedText(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (--stepsLeft < 0) {
        throw new IllegalArgumentException("its 'match' takes too long");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
