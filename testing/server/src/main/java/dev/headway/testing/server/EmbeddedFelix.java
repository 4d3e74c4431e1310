package dev.headway.testing.server;

import dev.headway.runtime.OsgiFramework;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarFile;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/**
 * Felix and Declarative Services with the bundles that are on the test's class path. It needs the
 * packaged jars, so tests that use it are named *IT and run in {@code verify}.
 */
public final class EmbeddedFelix implements AutoCloseable {
  /**
   * The symbolic names of the bundles whose packages come from the test's class path, so that a
   * test can call the services that they declare.
   */
  private static final String SHARED =
      "dev.headway.(core|internal|logging)|slf4j.api|com.google.gson|org.osgi.(service|util).*";

  private static final String NOT_INSTALLED =
      SHARED + "|(dev.headway.test|slf4j|osgi|org.apache.felix.framework).*";

  private final Felix felix;
  private final OsgiFramework framework;

  public EmbeddedFelix(Path folder) throws IOException, BundleException {
    List<Path> jars = new ArrayList<>();
    List<String> sharedPackages = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String name = header(entry, Constants.BUNDLE_SYMBOLICNAME).orElse("");
      if (name.matches(SHARED)) {
        header(entry, Constants.EXPORT_PACKAGE).ifPresent(sharedPackages::add);
      } else if (!name.isEmpty() && !name.matches(NOT_INSTALLED)) {
        jars.add(Path.of(entry));
      }
    }
    felix =
        new Felix(
            Map.of(
                Constants.FRAMEWORK_STORAGE,
                Files.createTempDirectory(Files.createDirectories(folder), "felix").toString(),
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                String.join(",", sharedPackages),
                Constants.FRAMEWORK_BSNVERSION,
                Constants.FRAMEWORK_BSNVERSION_MULTIPLE,
                "felix.service.urlhandlers",
                "false"));
    felix.start();
    BundleContext context = felix.getBundleContext();
    List<Bundle> bundles = new ArrayList<>();
    for (Path jar : jars) {
      bundles.add(context.installBundle("reference:" + jar.toUri()));
    }
    for (Bundle bundle : bundles) {
      if (bundle.getSymbolicName().matches("dev.headway.*|org.apache.felix.scr")) {
        bundle.start();
      }
    }
    // The system bundle sees the class path's copy of every class, so Felix hides from it any
    // service that is also registered under a class of its own bundle.
    BundleContext runtime =
        bundles.stream()
            .filter(bundle -> bundle.getSymbolicName().equals("dev.headway.runtime"))
            .findFirst()
            .orElseThrow()
            .getBundleContext();
    framework =
        new OsgiFramework(
            runtime,
            runtime.getService(runtime.getServiceReference(ServiceComponentRuntime.class)));
  }

  private static Optional<String> header(String classPathEntry, String name) throws IOException {
    if (!classPathEntry.endsWith(".jar")) {
      return Optional.empty();
    }
    try (JarFile jar = new JarFile(classPathEntry)) {
      return Optional.ofNullable(jar.getManifest())
          .map(manifest -> manifest.getMainAttributes().getValue(name));
    }
  }

  public OsgiFramework framework() {
    return framework;
  }

  @Override
  public void close() throws BundleException {
    felix.stop();
    Await.await().until(() -> felix.getState() == Bundle.RESOLVED);
  }
}
