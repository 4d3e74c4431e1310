package dev.headway.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;

/**
 * Starts Felix with a folder of bundles, and hands the main thread to the command line inside. It
 * keeps to the conventions of bnd's launcher, so that an IDE starts the same bundles the same way.
 * Unlike that launcher it turns Ctrl-C and SIGTERM into an orderly stop.
 */
public final class Launcher {
  /** SLF4J finds its provider with the JDK's service loader, so it stays on the class path. */
  private static final String LOGGING_PACKAGES =
      "org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=2.0.20,org.slf4j;version=1.7.36";

  private static final long STOP_MILLIS = 5000;

  private Launcher() {}

  /** Takes the folder of bundles, and then the user's arguments. */
  public static void main(String[] arguments) {
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    Thread main = Thread.currentThread();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  main.interrupt();
                  exitCode.join();
                }));
    try {
      exitCode.complete(
          launch(Path.of(arguments[0]), Arrays.copyOfRange(arguments, 1, arguments.length)));
    } catch (Exception | Error e) {
      System.err.println(
          "headway: "
              + (e instanceof OutOfMemoryError
                  ? "Java ran out of memory. Give it more, as in HEADWAY_JAVA_OPTIONS=-Xmx2g."
                  : e));
      exitCode.complete(1);
    }
    System.exit(exitCode.join());
  }

  private static int launch(Path bundles, String[] arguments) throws Exception {
    Path cache = FelixStorage.create();
    Framework felix =
        new Felix(
            Map.of(
                Constants.FRAMEWORK_STORAGE,
                cache.toString(),
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                LOGGING_PACKAGES,
                // Two builds of a job type may have the same version, and run side by side.
                Constants.FRAMEWORK_BSNVERSION,
                Constants.FRAMEWORK_BSNVERSION_MULTIPLE,
                // Nothing here uses a bundle's URL scheme, and the handlers reach into the JDK.
                "felix.service.urlhandlers",
                "false",
                // Its threads cost more than they save with so few bundles.
                "felix.resolver.parallelism",
                "1",
                // The command line says in one sentence why a component failed.
                "ds.log.enabled",
                "false"));
    try {
      felix.start();
      BundleContext context = felix.getBundleContext();
      for (Bundle bundle : install(bundles, context)) {
        bundle.start(Bundle.START_TRANSIENT);
      }
      context.registerService(
          Object.class, felix, FrameworkUtil.asDictionary(Map.of("launcher.arguments", arguments)));
      return (Integer) commandLine(context).call();
    } finally {
      boolean unused = Thread.interrupted();
      felix.stop();
      // Not for ever, since a job type may hang as it stops.
      felix.waitForStop(STOP_MILLIS);
      FelixStorage.delete(cache);
    }
  }

  /** By reference, which saves copying them at each start. */
  private static List<Bundle> install(Path folder, BundleContext context)
      throws IOException, BundleException {
    List<Bundle> bundles = new ArrayList<>();
    try (Stream<Path> jars = Files.list(folder)) {
      for (Path jar : jars.sorted().toList()) {
        bundles.add(context.installBundle("reference:" + jar.toUri()));
      }
    }
    return bundles;
  }

  private static Callable<?> commandLine(BundleContext context)
      throws InvalidSyntaxException, BundleException {
    ServiceReference<?>[] found =
        context.getServiceReferences(Callable.class.getName(), "(main.thread=true)");
    if (found == null) {
      throw new BundleException("The command line's bundle is missing or did not start.");
    }
    return (Callable<?>) context.getService(found[0]);
  }
}
