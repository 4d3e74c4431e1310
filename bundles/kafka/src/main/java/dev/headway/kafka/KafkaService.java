package dev.headway.kafka;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.project.Property;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.KafkaSettings;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.internal.trigger.TopicSubscriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads Kafka while this server leads. Without the setting for the brokers it starts nothing. */
@Component(
    immediate = true,
    service = {})
public final class KafkaService {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaService.class);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

  private @Nullable Thread thread;
  private volatile boolean isOpen = true;

  @Activate
  public KafkaService(
      @Reference(target = Settings.TICKS) Settings settings,
      @Reference TopicSubscriptions subscriptions,
      @Reference Engines engines,
      @Reference ProjectReader files,
      BundleContext context)
      throws IOException {
    Optional<String> brokers = KafkaSettings.BROKERS.from(settings);
    if (brokers.isPresent()) {
      ReaderLauncher launcher =
          new ReaderLauncher(
              settings,
              engines,
              context.getBundle(),
              clientProperties(settings, brokers.get(), files));
      Duration interval =
          Duration.ofMillis(Math.max(10, RunSettings.CONDITION_POLL.from(settings).toMillis()));
      thread =
          new Thread(
              () -> supervise(new ReaderSupervisor(subscriptions, launcher, interval)), "kafka");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static Map<String, String> clientProperties(
      Settings settings, String brokers, ProjectReader files) throws IOException {
    if (!Stream.of(brokers.split(","))
        .allMatch(broker -> broker.strip().matches("(\\w+://)?[\\w.:\\[\\]-]+:\\d{1,5}"))) {
      throw RefusedException.invalid(
          "The setting %s must be host:port, or several of those with commas, not '%s'."
              .formatted(KafkaSettings.BROKERS, brokers));
    }
    Map<String, String> properties = new HashMap<>();
    Optional<Path> file = KafkaSettings.CLIENT_PROPERTIES.from(settings);
    if (file.isPresent()) {
      if (!Files.isRegularFile(file.get())) {
        throw RefusedException.invalid(
            "The setting %s names %s, which is not a file."
                .formatted(KafkaSettings.CLIENT_PROPERTIES, file.get()));
      }
      properties.putAll(Property.values(files.readProperties(file.get())));
    }
    properties.put("bootstrap.servers", brokers);
    return properties;
  }

  private void supervise(ReaderSupervisor supervisor) {
    try (supervisor) {
      ResilientLoop.repeat(
          () -> {
            supervisor.runOnce();
            return isOpen;
          },
          fault ->
              LOG.warn("Kafka's subscriptions cannot be updated at present. {}", fault.toString()));
    }
  }

  @Deactivate
  public void stop() throws InterruptedException {
    isOpen = false;
    if (thread != null) {
      thread.interrupt();
      thread.join(STOP_TIMEOUT.toMillis());
    }
  }
}
