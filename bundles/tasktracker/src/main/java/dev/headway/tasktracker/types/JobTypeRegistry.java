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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;

/**
 * The job types that this worker offers, and the number of attempts that use each version. It is
 * thread-safe, and never calls a bundle's code while it holds its lock.
 */
public final class JobTypeRegistry {
  /** The job property that asks for one version of its type. */
  public static final String VERSION_KEY = "headway.type.version";

  /**
   * The current result of the deployer's work.
   *
   * @param active the drop-ins that new attempts use. If two offer the same type, the later one is
   *     used
   * @param archive the path of every archived jar, in order of arrival
   * @param refusals the reasons why files were refused, by file name
   */
  record Deployment(
      List<JobTypeProvider> active,
      Map<ArchivedBundle, Path> archive,
      SiteTypeSettings site,
      Map<String, String> refusals) {}

  /** The job types and their sources, as the worker reports them in heartbeats. */
  public record Advertisement(List<JobTypeDescription> types, List<JobTypeSource> sources) {}

  private final BundleLoader loader;
  private final Predicate<String> canRun;
  private final Map<JobType, JobTypeProvider> builtIn = new LinkedHashMap<>();
  private final Map<String, JobTypeProvider> loaded = new HashMap<>();

  /** The number of attempts that use each jar, by hash. */
  private final Map<String, Integer> useCounts = new HashMap<>();

  private Deployment deployment =
      new Deployment(List.of(), Map.of(), SiteTypeSettings.NONE, Map.of());
  private SiteTypeSettings lastReadable = SiteTypeSettings.NONE;
  private Map<String, JobTypeProvider> activeProviders = Map.of();
  private volatile Advertisement advertisement = new Advertisement(List.of(), List.of());

  /** Offers the types that the launcher can run, and those that have no commands. */
  public JobTypeRegistry(BundleLoader loader, Predicate<String> canRun) {
    this.canRun = canRun;
    this.loader = loader;
  }

  public void addBuiltIn(Bundle bundle, JobType service) {
    JobTypeProvider provider = JobTypeProvider.of(bundle, "", List.of(service));
    synchronized (this) {
      builtIn.put(service, provider);
      advertise();
    }
  }

  public synchronized void removeBuiltIn(Bundle bundle) {
    builtIn.values().removeIf(provider -> provider.bundle().equals(bundle));
    advertise();
  }

  /** Returns the type that a site's alias stands for, or else the name itself. */
  public synchronized String baseOf(String name) {
    return Optional.ofNullable(deployment.site().folders().get(name))
        .map(SiteTypeSettings.Folder::base)
        .orElse(name);
  }

  public Advertisement advertisement() {
    return advertisement;
  }

  /**
   * Returns the site's settings that apply to all types, and those of each type that has its own.
   * While a file cannot be read, the last complete settings are included, so that the keytabs in
   * them stay hidden.
   */
  public synchronized List<Map<String, String>> siteSettings() {
    return (deployment.site().unreadable().isEmpty()
            ? Stream.of(deployment.site())
            : Stream.of(deployment.site(), lastReadable))
        .flatMap(
            site ->
                Stream.concat(
                    Stream.of(site.common()),
                    site.folders().values().stream().map(SiteTypeSettings.Folder::settings)))
        .toList();
  }

  /** Applies a deployment, and returns whether it changed what the worker advertises. */
  synchronized boolean deploy(Deployment next) {
    Advertisement before = advertisement;
    if (!next.equals(deployment)) {
      deployment = next;
      lastReadable = next.site().unreadable().isEmpty() ? next.site() : lastReadable;
      advertise();
    }
    return !advertisement.equals(before);
  }

  private void advertise() {
    Map<String, JobTypeProvider> byType = new TreeMap<>();
    Stream.concat(builtIn.values().stream(), deployment.active().stream())
        .forEach(
            provider ->
                provider
                    .offers()
                    .forEach(
                        (type, offer) -> {
                          if (canRun.test(type) || offer.description().isInstant()) {
                            byType.put(type, provider);
                          }
                        }));
    activeProviders = byType;
    advertisement = new AdvertisementBuilder(builtIn.values(), deployment, byType).advertisement();
  }

  /**
   * Leases a job type to an attempt: the active version, or the version that the job pins.
   *
   * @param pin a version, or its leading components
   */
  public JobTypeLease lease(String name, Optional<String> pin)
      throws InvalidJobException, InterruptedException {
    SiteTypeSettings.Folder site;
    Map.Entry<ArchivedBundle, Path> archived;
    synchronized (this) {
      site = deployment.site().of(name);
      Optional<JobTypeProvider> ready =
          Optional.ofNullable(activeProviders.get(site.base()))
              .filter(provider -> matches(provider.version(), pin));
      if (ready.isPresent()) {
        return leaseOf(ready.get(), site, hold(ready.get().hash()));
      }
      // Look in the archive. Without a pin, this happens if the type was withdrawn after the
      // JobTracker assigned the attempt.
      Optional<Map.Entry<ArchivedBundle, Path>> copy =
          deployment.archive().entrySet().stream()
              .filter(
                  entry ->
                      !entry.getKey().uninstalled()
                          && entry.getKey().types().contains(site.base())
                          && matches(entry.getKey().version(), pin))
              .sorted(Comparator.comparing(entry -> new Version(entry.getKey().version())))
              .reduce((older, newer) -> newer);
      if (copy.isEmpty()) {
        return leaseOf(
            builtInProviders(site.base())
                .filter(provider -> matches(provider.version(), pin))
                .findFirst()
                .orElseThrow(() -> missing(site.base(), pin)),
            site,
            () -> {});
      }
      archived = copy.get();
    }
    return leaseFromArchive(archived.getKey(), archived.getValue(), site);
  }

  private JobTypeLease leaseFromArchive(ArchivedBundle copy, Path jar, SiteTypeSettings.Folder site)
      throws InvalidJobException, InterruptedException {
    Runnable release = hold(copy.hash());
    boolean isLeased = false;
    try {
      JobTypeProvider provider = load(copy.hash(), jar);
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

  private static JobTypeLease leaseOf(
      JobTypeProvider provider, SiteTypeSettings.Folder site, Runnable release) {
    JobTypeProvider.ProvidedType offer = requireNonNull(provider.offers().get(site.base()));
    return new JobTypeLease(
        offer.service(),
        offer.description(),
        provider.version(),
        provider.hash(),
        site.settings(),
        release);
  }

  private static boolean matches(String version, Optional<String> pin) {
    return pin.isEmpty() || (version + ".").startsWith(pin.get() + ".");
  }

  private Stream<JobTypeProvider> builtInProviders(String type) {
    return builtIn.values().stream().filter(provider -> provider.offers().containsKey(type));
  }

  private InvalidJobException missing(String type, Optional<String> pin) {
    List<String> versions =
        Stream.concat(
                builtInProviders(type).map(JobTypeProvider::version),
                deployment.archive().keySet().stream()
                    .filter(copy -> !copy.uninstalled() && copy.types().contains(type))
                    .map(ArchivedBundle::version))
            .distinct()
            .toList();
    return new InvalidJobException(
        pin.isEmpty() || versions.isEmpty()
            ? "The job type '%s' has been removed from this worker.".formatted(type)
            : "%s is %s, but this worker has only these versions of %s: %s."
                .formatted(VERSION_KEY, pin.get(), type, String.join(", ", versions)));
  }

  /**
   * Counts an attempt as a user of the jar with the given hash, until the returned action is run.
   */
  public synchronized Runnable hold(String copy) {
    useCounts.merge(copy, 1, Integer::sum);
    return () -> release(copy);
  }

  private synchronized void release(String copy) {
    useCounts.computeIfPresent(copy, (hash, count) -> count == 1 ? null : count - 1);
  }

  /** Returns the hashes of the jars that attempts are using. */
  synchronized Set<String> inUse() {
    return Set.copyOf(useCounts.keySet());
  }

  /**
   * Installs a jar, unless it is already installed. It stays installed until {@link #unloadDrained}
   * finds that it is neither active nor in use.
   */
  JobTypeProvider load(String hash, Path jar) throws BadBundleException, InterruptedException {
    synchronized (this) {
      JobTypeProvider known = loaded.get(hash);
      if (known != null) {
        return known;
      }
    }
    JobTypeProvider provider = loader.load(jar, hash);
    synchronized (this) {
      JobTypeProvider first = loaded.putIfAbsent(hash, provider);
      if (first == null) {
        return provider;
      }
      loader.unload(provider);
      return first;
    }
  }

  synchronized void unloadDrained() {
    for (JobTypeProvider provider : List.copyOf(loaded.values())) {
      if (!useCounts.containsKey(provider.hash()) && !deployment.active().contains(provider)) {
        loaded.remove(provider.hash());
        loader.unload(provider);
      }
    }
  }
}
