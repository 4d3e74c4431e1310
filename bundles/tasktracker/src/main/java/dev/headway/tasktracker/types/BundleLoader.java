package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Durations;
import dev.headway.core.jobtype.JobType;
import dev.headway.internal.component.ActivationFailure;
import dev.headway.internal.jobtype.BundleLocations;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Installs and uninstalls drop-in bundles. A bundle's code runs on a separate thread that is
 * abandoned after a timeout, so a bundle that hangs cannot block the worker for long.
 */
public final class BundleLoader {
  private static final Logger LOG = LoggerFactory.getLogger(BundleLoader.class);

  /** The prefix of every drop-in bundle's location. */
  private static final String SCHEME = BundleLocations.DROP_IN;

  private final BundleContext context;
  private final ServiceComponentRuntime components;
  private final Executor threads;
  private final Duration timeout;

  public BundleLoader(
      BundleContext context,
      ServiceComponentRuntime components,
      Executor threads,
      Duration timeout) {
    this.context = context;
    this.components = components;
    this.threads = threads;
    this.timeout = timeout;
    context.registerService(ResolverHookFactory.class, triggers -> new Isolation(), null);
  }

  public static boolean isDropIn(Bundle bundle) {
    return bundle.getLocation().startsWith(SCHEME);
  }

  JobTypeProvider load(Path jar, String hash) throws BadBundleException, InterruptedException {
    CompletableFuture<JobTypeProvider> loaded = new CompletableFuture<>();
    FutureTask<?> work = new FutureTask<>(() -> install(jar, hash, loaded), null);
    threads.execute(work);
    try {
      return loaded.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw (BadBundleException) requireNonNull(e.getCause());
    } catch (TimeoutException e) {
      throw new BadBundleException("It had not started after " + Durations.format(timeout) + ".");
    } finally {
      if (loaded.cancel(false)) {
        work.cancel(true);
      }
    }
  }

  private void install(Path jar, String hash, CompletableFuture<JobTypeProvider> loaded) {
    Bundle bundle = null;
    boolean isWanted = false;
    try (InputStream in = Files.newInputStream(jar)) {
      bundle = context.installBundle(SCHEME + UUID.randomUUID(), in);
      bundle.start(Bundle.START_TRANSIENT);
      isWanted = loaded.complete(examine(bundle, hash));
    } catch (BadBundleException e) {
      loaded.completeExceptionally(e);
    } catch (BundleException e) {
      loaded.completeExceptionally(new BadBundleException(BundleErrorMessages.of(e)));
    } catch (Exception | Error e) {
      loaded.completeExceptionally(
          new BadBundleException("It failed as it started: " + BundleErrorMessages.ofThrown(e)));
    }
    if (bundle != null && !isWanted) {
      uninstall(bundle);
    }
  }

  private JobTypeProvider examine(Bundle bundle, String hash) throws BadBundleException {
    List<JobType> services = new ArrayList<>();
    for (ServiceReference<?> reference :
        requireNonNullElse(bundle.getRegisteredServices(), new ServiceReference<?>[0])) {
      if (List.of((String[]) reference.getProperty(Constants.OBJECTCLASS))
          .contains(JobType.class.getName())) {
        Object service = context.getService(reference);
        if (service instanceof JobType type) {
          services.add(type);
        } else if (service != null) {
          throw new BadBundleException(
              "It holds a copy of Headway's API, which it must import instead. Give the dependency the scope provided.");
        }
      }
    }
    checkComponents(bundle);
    JobTypeProvider provider = JobTypeProvider.of(bundle, hash, services);
    if (provider.offers().isEmpty()) {
      throw new BadBundleException(
          "It offers no job type. It needs a @Component that implements JobType.");
    }
    return provider;
  }

  private void checkComponents(Bundle bundle) throws BadBundleException {
    for (ComponentDescriptionDTO description : components.getComponentDescriptionDTOs(bundle)) {
      for (ComponentConfigurationDTO component :
          components.getComponentConfigurationDTOs(description)) {
        if (component.state == ComponentConfigurationDTO.FAILED_ACTIVATION) {
          throw new BadBundleException(
              "Its component %s failed as it started: %s"
                  .formatted(description.name, ActivationFailure.rootCause(component.failure)));
        }
        if (component.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE) {
          String missing =
              Arrays.stream(description.references)
                  .filter(
                      reference ->
                          Arrays.stream(component.unsatisfiedReferences)
                              .anyMatch(unsatisfied -> unsatisfied.name.equals(reference.name)))
                  .map(reference -> reference.interfaceName)
                  .collect(Collectors.joining(", "));
          throw new BadBundleException(
              "Its component %s needs a service that nothing offers: %s."
                  .formatted(description.name, missing));
        }
      }
    }
  }

  /** Uninstalls a bundle in the background. */
  void unload(JobTypeProvider provider) {
    threads.execute(() -> uninstall(provider.bundle()));
  }

  private void uninstall(Bundle bundle) {
    // Clear the interrupt flag, because Felix does not wait for its locks on an interrupted thread.
    boolean unused = Thread.interrupted();
    try {
      bundle.uninstall();
      // The framework keeps the bundle's class loader until the bundle is refreshed.
      context
          .getBundle(Constants.SYSTEM_BUNDLE_ID)
          .adapt(FrameworkWiring.class)
          .refreshBundles(List.of(bundle));
    } catch (BundleException | IllegalStateException e) {
      LOG.warn(
          "The bundle {} could not be uninstalled: {}",
          bundle.getSymbolicName(),
          BundleErrorMessages.ofThrown(e));
    }
  }

  /**
   * Hides a drop-in's exports from all other bundles, because a bundle that was wired to the
   * drop-in would be stopped when it is removed.
   */
  private static final class Isolation implements ResolverHook {
    @Override
    public void filterMatches(
        BundleRequirement requirement, Collection<BundleCapability> candidates) {
      candidates.removeIf(
          candidate ->
              isDropIn(candidate.getRevision().getBundle())
                  && !candidate.getRevision().equals(requirement.getRevision()));
    }

    @Override
    public void filterSingletonCollisions(
        BundleCapability singleton, Collection<BundleCapability> collisions) {
      collisions.clear();
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void end() {}
  }
}
