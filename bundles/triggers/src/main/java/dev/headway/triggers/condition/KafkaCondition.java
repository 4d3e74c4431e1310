package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNull;

import dev.headway.core.trigger.TriggerCondition;
import dev.headway.internal.settings.KafkaSettings;
import dev.headway.internal.trigger.TopicSubscriptions.Subscription;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The condition that a matching record has been read from a Kafka topic, or that an event with the
 * topic's name has been posted.
 */
public final class KafkaCondition implements TriggerConditionCheck {
  private final EventCondition events;
  private final boolean hasBrokers;
  private final Map<Subscription, String> problems = new ConcurrentHashMap<>();

  KafkaCondition(EventCondition events, boolean hasBrokers) {
    this.events = events;
    this.hasBrokers = hasBrokers;
  }

  static Subscription subscription(long projectId, Map<String, String> parameters) {
    return new Subscription(
        projectId,
        requireNonNull(parameters.get(BuiltInCondition.KAFKA.required)),
        parameters.getOrDefault("match", ""));
  }

  /**
   * Sets or clears the reason why a subscription is not being read. Returns whether that changed
   * it.
   */
  public boolean setProblem(Subscription subscription, Optional<String> problem) {
    return !Optional.ofNullable(
            problem.isPresent()
                ? problems.put(subscription, problem.get())
                : problems.remove(subscription))
        .equals(problem);
  }

  @Override
  public Optional<String> missing(TriggerCondition.Question question) {
    return missing(question, events);
  }

  /** Evaluates the condition on another view of the events. */
  Optional<String> missing(TriggerCondition.Question question, EventCondition view) {
    Subscription subscription = subscription(question.projectId(), question.parameters());
    Optional<String> problem =
        hasBrokers
            ? Optional.ofNullable(problems.get(subscription))
            : Optional.of("the server has no setting " + KafkaSettings.BROKERS);
    return view.missing(question, subscription.topic(), subscription.source())
        .map(event -> event + problem.map(" (Kafka is not being read: %s)"::formatted).orElse(""));
  }
}
