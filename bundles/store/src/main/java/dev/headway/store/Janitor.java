package dev.headway.store;

import dev.headway.core.Loops;
import dev.headway.core.Settings;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs {@link Retirement} now and then, on the server that leads. */
@Component(
    immediate = true,
    service = {})
public final class Janitor {
  private static final Logger LOG = LoggerFactory.getLogger(Janitor.class);
  private static final long REST_MILLIS = 10;

  private final Thread thread;

  @Activate
  public Janitor(
      @Reference(target = Settings.WEB) Settings settings, @Reference Database database) {
    Retirement retirement = new Retirement(database, settings);
    long pause =
        Math.max(100, settings.duration("headway.keep.sweep", Duration.ofMinutes(5)).toMillis());
    thread = new Thread(() -> work(retirement, pause), "janitor");
    thread.setDaemon(true);
    thread.start();
  }

  /** It waits first, so that start-up has the database to itself. */
  private static void work(Retirement retirement, long pause) {
    Loops.repeat(
        () -> {
          Thread.sleep(pause);
          try {
            retirement.sweep(() -> Thread.sleep(REST_MILLIS));
          } catch (IOException | RuntimeException e) {
            postpone(e.getMessage());
          }
          return true;
        },
        fault -> postpone(fault.toString()));
  }

  private static void postpone(@Nullable String why) {
    LOG.warn("Old runs and logs could not be purged, and will be tried again. {}", why);
  }

  @Deactivate
  public void stop() throws InterruptedException {
    thread.interrupt();
    thread.join(1000);
  }
}
