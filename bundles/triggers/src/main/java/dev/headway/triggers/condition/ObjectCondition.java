package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.trigger.TriggerCondition;
import dev.headway.internal.s3.ObjectGlob;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.internal.s3.S3Connection;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.store.ConnectionStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * The condition that an object or a folder exists in S3. The store is asked on other threads, so
 * that one which is slow or away delays no schedule. Each evaluation starts the next listing, and
 * usually answers from the previous one.
 */
@Component(service = ObjectCondition.class)
public final class ObjectCondition {
  private static final int THREADS = 8;

  /**
   * How long an evaluation that has no recent answer waits for one, unless the connection is known
   * to be slow.
   */
  private static final long PATIENCE_MILLIS = 1000;

  private static final long FORGET_NANOS = Duration.ofMinutes(30).toNanos();

  private record Answer(Optional<String> missing, long nanos) {}

  private static final class Check {
    volatile @Nullable Answer latest;
    CompletableFuture<?> listing = CompletableFuture.completedFuture(null);
    long lastAsked;
  }

  private final ConnectionStore connections;
  private final ObjectStore.Factory factory;
  private final long freshNanos;
  private final Map<TriggerCondition.Question, Check> checks = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<ObjectStore.Access, ObjectStore> clients = new ConcurrentHashMap<>();
  private final Map<ObjectStore.Access, Future<?>> overdue = new ConcurrentHashMap<>();
  private final Map<ObjectStore.Access, ExecutorService> threads = new ConcurrentHashMap<>();

  @Activate
  public ObjectCondition(
      @Reference(target = Settings.TRACKER) Settings settings,
      @Reference ConnectionStore connections,
      BundleContext context) {
    this(settings, connections, ObjectStore.Factory.ofBundle(context));
  }

  public ObjectCondition(
      Settings settings, ConnectionStore connections, ObjectStore.Factory factory) {
    this.connections = connections;
    this.factory = factory;
    this.freshNanos =
        RunSettings.CONDITION_POLL.from(settings).multipliedBy(2).toNanos()
            + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
  }

  /** Each connection has its own threads, so that a store which is away delays no other. */
  private static ExecutorService newThreads() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread thread = new Thread(work, "object conditions");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Returns what is still missing, as a phrase that follows "Waiting for". */
  public Optional<String> missing(TriggerCondition.Question question) {
    String path = requireNonNull(question.parameters().get("path"));
    ObjectGlob glob;
    ObjectStore.Access access;
    try {
      glob = ObjectGlob.of(path);
      Optional<String> name =
          Optional.ofNullable(question.parameters().get(ConnectionSettings.KEY))
              .map(String::strip)
              .filter(text -> !text.isEmpty());
      access =
          S3Connection.choose(
                  connections.usableBy(question.projectId()).values(), name, glob.pattern())
              .access();
    } catch (RefusedException e) {
      return failure(path, e);
    }
    Check check;
    Future<?> listing;
    synchronized (this) {
      check = checkOf(question);
      if (check.listing.isDone()) {
        check.listing =
            CompletableFuture.runAsync(
                () -> check.latest = new Answer(list(access, glob), System.nanoTime()),
                threads.computeIfAbsent(access, any -> newThreads()));
      }
      listing = check.listing;
    }
    return usable(check)
        .or(
            () -> {
              await(access, listing);
              return usable(check);
            })
        .map(Answer::missing)
        .orElse(
            Optional.of("the file %s, for which the store has not answered yet".formatted(path)));
  }

  private Check checkOf(TriggerCondition.Question question) {
    long now = System.nanoTime();
    Check check = checks.computeIfAbsent(question, any -> new Check());
    check.lastAsked = now;
    for (Iterator<Check> oldest = checks.values().iterator();
        now - oldest.next().lastAsked > FORGET_NANOS; ) {
      oldest.remove();
    }
    return check;
  }

  /** An old answer may keep a run waiting, but must not start one. */
  private Optional<Answer> usable(Check check) {
    return Optional.ofNullable(check.latest)
        .filter(
            answer ->
                answer.missing().isPresent() || System.nanoTime() - answer.nanos() < freshNanos);
  }

  private void await(ObjectStore.Access access, Future<?> listing) {
    overdue.values().removeIf(Future::isDone);
    try {
      listing.get(overdue.containsKey(access) ? 0 : PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      overdue.put(access, listing);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Optional<String> list(ObjectStore.Access access, ObjectGlob glob) {
    try {
      boolean exists = !glob.matches(clients.computeIfAbsent(access, factory::open), 1).isEmpty();
      return exists ? Optional.empty() : Optional.of("the file " + glob.pattern());
    } catch (IOException | RefusedException e) {
      return failure(glob.pattern().toString(), e);
    }
  }

  private static Optional<String> failure(String path, Exception cause) {
    return Optional.of(
        "the file %s (%s)"
            .formatted(path, String.valueOf(cause.getMessage()).replaceFirst("\\.$", "")));
  }

  @Deactivate
  public void stop() {
    threads.values().forEach(ExecutorService::shutdownNow);
    clients.values().forEach(ObjectStore::close);
  }
}
