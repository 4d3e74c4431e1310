package dev.headway.runtime;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;

/**
 * Collects the exceptions with which components fail. Declarative Services keeps only the text of a
 * stack trace, but it hands the exception itself to the OSGi log service, so this acts as that
 * service.
 */
final class ComponentErrors {
  private final Queue<Throwable> errors = new ConcurrentLinkedQueue<>();
  private final Predicate<Bundle> isWatched;
  private volatile boolean isCollecting;

  /**
   * Exceptions from bundles that are not watched are dropped, because holding one would keep its
   * bundle's classes loaded.
   */
  ComponentErrors(BundleContext context, Predicate<Bundle> isWatched) {
    this.isWatched = isWatched;
    context.registerService(
        LoggerFactory.class,
        proxy(LoggerFactory.class, (method, arguments) -> loggerFor(arguments)),
        null);
  }

  /** Runs the work, and returns the first exception with which a component failed meanwhile. */
  Optional<Throwable> during(Runnable work) {
    errors.clear();
    isCollecting = true;
    try {
      work.run();
    } finally {
      isCollecting = false;
    }
    return Optional.ofNullable(errors.poll());
  }

  private Logger loggerFor(List<Object> request) {
    boolean isWatchedBundle = request.get(0) instanceof Bundle bundle && isWatched.test(bundle);
    return proxy(
        Logger.class,
        (method, arguments) -> {
          if (isWatchedBundle && isCollecting && method.getName().equals("error")) {
            arguments.stream()
                .flatMap(
                    argument ->
                        argument instanceof Object[] several
                            ? Arrays.stream(several)
                            : Stream.ofNullable(argument))
                .filter(Throwable.class::isInstance)
                .forEach(error -> errors.add((Throwable) error));
          }
          // The proxy ignores the return value of a void method.
          return method.getName().equals("getName")
              ? "components"
              : method.getName().equals("isErrorEnabled");
        });
  }

  /**
   * Uses a dynamic proxy, because a logger has some forty methods and only two of them matter here.
   */
  private static <T> T proxy(Class<T> type, BiFunction<Method, List<Object>, Object> answer) {
    Object identity = new Object();
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getDeclaringClass() == Object.class
                    ? method.invoke(identity, arguments)
                    : answer.apply(
                        method, arguments == null ? List.of() : Arrays.asList(arguments))));
  }
}
