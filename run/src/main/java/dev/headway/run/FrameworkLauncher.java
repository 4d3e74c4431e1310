package dev.headway.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.jar.JarFile;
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
public final class FrameworkLauncher {
  /** SLF4J and Logback find their parts with the service loader, so they stay on the class path. */
  private static final String LOGGING_PACKAGES =
      "org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=2.0.20,org.slf4j;version=1.7.36,dev.headway.logging;version=0.1.0";

  /** The header in which a bundle lists the processes that need it: server, worker and local. */
  private static final String PROCESSES = "Headway-Processes";

  private static final long STOP_MILLIS = 5000;

  private FrameworkLauncher() {}

  /** Takes the folder of bundles, the kind of process, and then the user's arguments. */
  public static void main(String[] arguments) {
    MainThread.runAndExit(
        () ->
            launch(
                Path.of(arguments[0]),
                arguments[1],
                Arrays.copyOfRange(arguments, 2, arguments.length)));
  }

  private static int launch(Path bundles, String process, String[] arguments) throws Exception {
    JdkWarmUp.start();
    Path cache = FelixStorage.create();
    Framework felix =
        new Felix(
            Map.of(
                Constants.FRAMEWORK_STORAGE,
                cache.toString(),
                "headway.optional.bundles",
                bundles.resolve("optional").toString(),
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                LOGGING_PACKAGES,
                // Two builds of a job type may have the same version, and run side by side.
                Constants.FRAMEWORK_BSNVERSION,
                Constants.FRAMEWORK_BSNVERSION_MULTIPLE,
                // Nothing here uses a bundle's URL scheme, and the handlers reach into the JDK.
                "felix.service.urlhandlers",
                "false",
                // With so few bundles, the resolver's threads cost more time than they save.
                "felix.resolver.parallelism",
                "1"));
    try {
      felix.start();
      BundleContext context = felix.getBundleContext();
      for (Bundle bundle : install(bundles, process, context)) {
        bundle.start(Bundle.START_TRANSIENT);
      }
      context.registerService(
          Object.class, felix, FrameworkUtil.asDictionary(Map.of("launcher.arguments", arguments)));
      return (Integer) commandLine(context).call();
    } finally {
      boolean unused = Thread.interrupted();
      felix.stop();
      // The wait is limited, because a job type may hang while it stops.
      felix.waitForStop(STOP_MILLIS);
      FelixStorage.delete(cache);
    }
  }

  /**
   * Installs what this kind of process needs, by reference, which saves copying the jars. Returns
   * the bundles to start: Headway's own, and those with an activator. A library is resolved only if
   * one of those imports it.
   */
  private static List<Bundle> install(Path folder, String process, BundleContext context)
      throws IOException, BundleException {
    List<Bundle> toStart = new ArrayList<>();
    try (Stream<Path> jars = Files.list(folder)) {
      for (Path jar : jars.filter(Files::isRegularFile).sorted().toList()) {
        boolean isOwn = jar.getFileName().toString().startsWith("headway-");
        if (!isOwn || isFor(process, jar)) {
          Bundle bundle = context.installBundle("reference:" + jar.toUri());
          if (isOwn || bundle.getHeaders("").get(Constants.BUNDLE_ACTIVATOR) != null) {
            toStart.add(bundle);
          }
        }
      }
    }
    return toStart;
  }

  private static boolean isFor(String process, Path jar) throws IOException {
    try (JarFile bundle = new JarFile(jar.toFile(), false)) {
      String processes = bundle.getManifest().getMainAttributes().getValue(PROCESSES);
      return processes == null || List.of(processes.split(",")).contains(process);
    }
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
