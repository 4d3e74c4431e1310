package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.internal.worker.JobTypeSource;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;

/**
 * The job types that this worker offers, and the number of attempts that use each version. It is
 * thread-safe, and never calls a bundle's code while it holds its lock.
 */
public final class JobTypes {
  /** The job property that asks for one version of its type. */
  public static final String PIN = "headway.type.version";

  /**
   * The current result of the deployer's work.
   *
   * @param active the drop-ins that new attempts use. If two offer the same type, the later one is
   *     used
   * @param archive the path of every archived jar, in order of arrival
   * @param refusals the reasons why files were refused, by file name
   */
  record Deployment(
      List<Provider> active, Map<Copy, Path> shelf, SiteTypes site, Map<String, String> refusals) {}

  /** The job types and their sources, as the worker reports them in heartbeats. */
  public record Advertisement(List<JobTypeDescription> types, List<JobTypeSource> sources) {}

  private final BundleLoader loader;
  private final Map<JobType, Provider> builtIn = new LinkedHashMap<>();
  private final Map<String, Provider> loaded = new HashMap<>();

  /** The number of attempts that use each jar, by hash. */
  private final Map<String, Integer> users = new HashMap<>();

  private Deployment deployment = new Deployment(List.of(), Map.of(), SiteTypes.NONE, Map.of());
  private Map<String, Provider> winners = Map.of();
  private volatile Advertisement advertisement = new Advertisement(List.of(), List.of());

  public JobTypes(BundleLoader loader) {
    this.loader = loader;
  }

  public void addBuiltIn(Bundle bundle, JobType service) {
    Provider provider = Provider.of(bundle, "", List.of(service));
    synchronized (this) {
      builtIn.put(service, provider);
      advertise();
    }
  }

  public synchronized void removeBuiltIn(Bundle bundle) {
    builtIn.values().removeIf(provider -> provider.bundle().equals(bundle));
    advertise();
  }

  public Advertisement advertisement() {
    return advertisement;
  }

  /** Applies a deployment, and returns whether it changed what the worker advertises. */
  synchronized boolean deploy(Deployment next) {
    Advertisement before = advertisement;
    if (!next.equals(deployment)) {
      deployment = next;
      advertise();
    }
    return !advertisement.equals(before);
  }

  private void advertise() {
    Map<String, Provider> byType = new TreeMap<>();
    Stream.concat(builtIn.values().stream(), deployment.active().stream())
        .forEach(provider -> provider.types().forEach(type -> byType.put(type, provider)));
    winners = byType;
    advertisement = new Listing(builtIn.values(), deployment, byType).advertisement();
  }

  /**
   * Leases a job type to an attempt: the active version, or the version that the job pins.
   *
   * @param pin a version, or its leading components
   */
  public Lease lease(String name, Optional<String> pin)
      throws InvalidJobException, InterruptedException {
    SiteTypes.Folder site;
    Map.Entry<Copy, Path> shelved;
    synchronized (this) {
      site = deployment.site().of(name);
      Optional<Provider> ready =
          Optional.ofNullable(winners.get(site.base()))
              .filter(provider -> matches(provider.version(), pin));
      if (ready.isPresent()) {
        return leaseOf(ready.get(), site, hold(ready.get().copy()));
      }
      // Look in the archive. Without a pin, this happens if the type was withdrawn after the
      // JobTracker assigned the attempt.
      Optional<Map.Entry<Copy, Path>> copy =
          deployment.shelf().entrySet().stream()
              .filter(
                  entry ->
                      !entry.getKey().uninstalled()
                          && entry.getKey().types().contains(site.base())
                          && matches(entry.getKey().version(), pin))
              .sorted(Comparator.comparing(entry -> new Version(entry.getKey().version())))
              .reduce((older, newer) -> newer);
      if (copy.isEmpty()) {
        return leaseOf(
            stock(site.base())
                .filter(provider -> matches(provider.version(), pin))
                .findFirst()
                .orElseThrow(() -> missing(site.base(), pin)),
            site,
            () -> {});
      }
      shelved = copy.get();
    }
    return leaseFromShelf(shelved.getKey(), shelved.getValue(), site);
  }

  private Lease leaseFromShelf(Copy copy, Path jar, SiteTypes.Folder site)
      throws InvalidJobException, InterruptedException {
    Runnable release = hold(copy.hash());
    boolean isLeased = false;
    try {
      Provider provider = load(copy.hash(), jar);
      if (!provider.offers().containsKey(site.base())) {
        throw new BadBundleException("It no longer offers that type.");
      }
      isLeased = true;
      return leaseOf(provider, site, release);
    } catch (BadBundleException e) {
      throw new InvalidJobException(
          "Version %s of the job type %s cannot be loaded. %s"
              .formatted(copy.version(), site.base(), e.getMessage()));
    } finally {
      if (!isLeased) {
        release.run();
      }
    }
  }

  private static Lease leaseOf(Provider provider, SiteTypes.Folder site, Runnable release) {
    Provider.Offer offer = requireNonNull(provider.offers().get(site.base()));
    return new Lease(
        offer.service(),
        offer.description(),
        provider.version(),
        provider.copy(),
        site.settings(),
        release);
  }

  private static boolean matches(String version, Optional<String> pin) {
    return pin.isEmpty() || (version + ".").startsWith(pin.get() + ".");
  }

  private Stream<Provider> stock(String type) {
    return builtIn.values().stream().filter(provider -> provider.offers().containsKey(type));
  }

  private InvalidJobException missing(String type, Optional<String> pin) {
    List<String> versions =
        Stream.concat(
                stock(type).map(Provider::version),
                deployment.shelf().keySet().stream()
                    .filter(copy -> !copy.uninstalled() && copy.types().contains(type))
                    .map(Copy::version))
            .distinct()
            .toList();
    return new InvalidJobException(
        pin.isEmpty() || versions.isEmpty()
            ? "The job type '%s' has been removed from this worker.".formatted(type)
            : "%s is %s, but this worker has only these versions of %s: %s."
                .formatted(PIN, pin.get(), type, String.join(", ", versions)));
  }

  /**
   * Counts an attempt as a user of the jar with the given hash, until the returned action is run.
   */
  public synchronized Runnable hold(String copy) {
    users.merge(copy, 1, Integer::sum);
    return () -> release(copy);
  }

  private synchronized void release(String copy) {
    users.computeIfPresent(copy, (hash, count) -> count == 1 ? null : count - 1);
  }

  /** Returns the hashes of the jars that attempts are using. */
  synchronized Set<String> inUse() {
    return Set.copyOf(users.keySet());
  }

  /**
   * Installs a jar, unless it is already installed. It stays installed until {@link #unloadDrained}
   * finds that it is neither active nor in use.
   */
  Provider load(String hash, Path jar) throws BadBundleException, InterruptedException {
    synchronized (this) {
      Provider known = loaded.get(hash);
      if (known != null) {
        return known;
      }
    }
    Provider provider = loader.load(jar, hash);
    synchronized (this) {
      Provider first = loaded.putIfAbsent(hash, provider);
      if (first == null) {
        return provider;
      }
      loader.unload(provider);
      return first;
    }
  }

  synchronized void unloadDrained() {
    for (Provider provider : List.copyOf(loaded.values())) {
      if (!users.containsKey(provider.copy()) && !deployment.active().contains(provider)) {
        loaded.remove(provider.copy());
        loader.unload(provider);
      }
    }
  }
}
