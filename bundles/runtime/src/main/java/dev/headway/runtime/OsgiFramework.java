package dev.headway.runtime;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.component.OptionalBundle;
import dev.headway.internal.jobtype.BundleLocations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;

/** The OSGi framework that the command line runs in. */
public final class OsgiFramework {
  private final BundleContext context;
  private final ServiceComponentRuntime components;
  private final ComponentErrors errors;

  public OsgiFramework(BundleContext context, ServiceComponentRuntime components) {
    this.context = context;
    this.components = components;
    this.errors = new ComponentErrors(context, OsgiFramework::isBuiltIn);
  }

  public <T> T service(Class<T> type) {
    ServiceReference<T> reference = context.getServiceReference(type);
    T service = reference == null ? null : context.getService(reference);
    if (service == null) {
      throw RefusedException.unavailable(
          "No bundle offers %s. The installation is incomplete.".formatted(type.getSimpleName()),
          null);
    }
    return service;
  }

  void start(OptionalBundle bundle) {
    bundle.start(context);
  }

  /**
   * Installs all the plug-ins before it starts any, because one may need another. A plug-in that
   * fails stops the command, so that its checks are never skipped unnoticed.
   */
  void startPlugIns(Path folder) {
    Map<Path, Bundle> bundles = new LinkedHashMap<>();
    Path jar = folder;
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      for (Path file :
          files
              .filter(any -> String.valueOf(any.getFileName()).matches("[^.].*\\.jar"))
              .sorted()
              .toList()) {
        jar = file;
        bundles.put(
            jar, context.installBundle("plugin:" + jar.getFileName(), Files.newInputStream(jar)));
      }
      for (Map.Entry<Path, Bundle> plugIn : bundles.entrySet()) {
        jar = plugIn.getKey();
        if (plugIn.getValue().getSymbolicName() == null) {
          throw new BundleException("It is not an OSGi bundle.");
        }
        plugIn.getValue().start(Bundle.START_TRANSIENT);
        checkServices(plugIn.getValue());
      }
    } catch (IOException | BundleException e) {
      throw RefusedException.unavailable(
          "The plug-in %s cannot be started. %s".formatted(jar, e.getMessage()), e);
    }
  }

  /**
   * Registers the settings for a role, which starts the role's components before this returns. If a
   * component fails, this throws the first cause.
   *
   * @param registered receives the registration even after a failure, so that the role can be
   *     stopped
   */
  void publish(Settings settings, String role, Consumer<ServiceRegistration<Settings>> registered) {
    Optional<Throwable> error =
        errors.during(
            () ->
                registered.accept(
                    context.registerService(
                        Settings.class,
                        settings,
                        FrameworkUtil.asDictionary(Map.of(Settings.ROLE, role)))));
    Optional<String> failed = failedComponent();
    if (failed.isPresent()) {
      throw RefusedException.unavailable(
          error
              .map(ErrorText::describe)
              .orElse("The component %s could not start.".formatted(failed.get())),
          error.orElse(null));
    }
  }

  private Optional<String> failedComponent() {
    return components.getComponentDescriptionDTOs().stream()
        // A drop-in that fails is refused by the worker, and does not stop the process.
        .filter(description -> isBuiltIn(context.getBundle(description.bundle.id)))
        .filter(
            description ->
                components.getComponentConfigurationDTOs(description).stream()
                    .anyMatch(
                        component ->
                            component.state == ComponentConfigurationDTO.FAILED_ACTIVATION))
        .map(description -> description.name)
        .findFirst();
  }

  private static boolean isBuiltIn(@Nullable Bundle bundle) {
    return bundle != null && !BundleLocations.isDropIn(bundle.getLocation());
  }

  /**
   * Instantiates each service of a plug-in. Declarative Services registers a service even if its
   * class cannot be loaded, and otherwise only its consumers would fail.
   */
  private void checkServices(Bundle plugIn) throws BundleException {
    ServiceReference<?>[] offered = plugIn.getRegisteredServices();
    for (ServiceReference<?> reference :
        offered == null ? List.<ServiceReference<?>>of() : List.of(offered)) {
      if (context.getService(reference) == null) {
        throw new BundleException(
            "Its component %s cannot be created. Check its constructor, and the packages that the bundle imports."
                .formatted(reference.getProperty("component.name")));
      }
    }
  }
}
