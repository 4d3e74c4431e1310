package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.thread.Loops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a worker's job types in sync with the home's {@code jobtypes} folder. */
public final class Deployer implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Deployer.class);

  /**
   * The suffix, after the bundle's name, of the file of a jar that an admin has installed on all
   * workers.
   */
  public static final String CLUSTER_SUFFIX = ".cluster.jar";

  /**
   * The interval between scans. A file is accepted once two consecutive scans find it unchanged.
   */
  private static final long PAUSE_MILLIS = 200;

  private final Settings settings;
  private final ProjectReader reader;
  private final PropertyResolver resolver;
  private final JobTypes jobTypes;
  private final Runnable onChange;
  private final DropFolder folder;
  private final BundleArchive shelf;

  /** The reasons why files in the folder were refused, by file name. */
  private final Map<String, String> refusals = new TreeMap<>();

  /** The reasons why archived jars no longer load, as after an upgrade of Headway, by hash. */
  private final Map<String, String> broken = new HashMap<>();

  private SiteTypes site;
  private List<Provider> active = List.of();
  private String lastFault = "";

  public Deployer(
      Settings settings,
      Path workerFolder,
      ProjectReader reader,
      PropertyResolver resolver,
      JobTypes jobTypes,
      Runnable onChange)
      throws IOException {
    this.settings = settings;
    this.reader = reader;
    this.resolver = resolver;
    this.jobTypes = jobTypes;
    this.onChange = onChange;
    this.folder = new DropFolder(settings.home().resolve("jobtypes"));
    this.shelf =
        new BundleArchive(
            workerFolder.resolve("jobtypes"), settings.home().resolve("worker/jobtypes"));
    this.site = SiteTypes.read(settings, reader, resolver);
  }

  @Override
  public void run() {
    Loops.repeat(
        () -> {
          Thread.sleep(PAUSE_MILLIS);
          update();
          return true;
        },
        fault ->
            LOG.error(
                "Internal error while updating the job types. The worker will retry.", fault));
  }

  /** Scans the folder once, and applies the changes. */
  public void update() throws InterruptedException {
    try {
      DropFolder.Changes changes = folder.look();
      if (changes.settingsChanged()) {
        site = SiteTypes.read(settings, reader, resolver);
      }
      for (Path jar : changes.arrived()) {
        receive(jar);
      }
      changes
          .jars()
          .ifPresent(
              jars -> {
                if (shelf.uninstallMissing(jars)) {
                  // Report every jar again, because a jar with the same content as an uninstalled
                  // one has no index entry of its own.
                  folder.forgetJars();
                }
                shelf.keepOnly(jars, refusals.keySet());
                refusals.keySet().retainAll(jars);
              });
      deploy();
      shelf.save();
      lastFault = "";
    } catch (IOException | RuntimeException e) {
      if (!e.toString().equals(lastFault) && !Thread.currentThread().isInterrupted()) {
        LOG.warn(
            "The job types could not be brought up to date, and the worker keeps trying: {}",
            Reasons.ofThrown(e));
      }
      lastFault = e.toString();
    }
  }

  private void receive(Path jar) throws InterruptedException {
    String file = DropFolder.name(jar);
    try {
      Path staged = Files.copy(jar, shelf.staging(), StandardCopyOption.REPLACE_EXISTING);
      String hash = Jars.hash(staged);
      Optional<Copy> known =
          shelf.all().stream().filter(copy -> copy.hash().equals(hash)).findFirst();
      // After a restart every jar is reported again. A jar that is already archived is skipped, so
      // that the order of arrival does not change.
      if (known.isEmpty()
          || !file.equals(known.get().file())
          || !Files.exists(shelf.path(known.get()))) {
        Jars.check(staged);
        Provider provider = jobTypes.load(hash, staged);
        shelf.accept(
            new Copy(
                hash,
                provider.name(),
                provider.version(),
                provider.types(),
                file,
                false,
                false,
                false));
      }
      broken.remove(hash);
      refusals.remove(file);
    } catch (BadBundleException e) {
      refuse(file, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      // Try again at the next scan, because fixing the file's permissions or freeing disk space
      // would not count as a change to it.
      folder.forget(jar);
      refuse(file, "It cannot be copied: " + Reasons.ofThrown(e));
    }
  }

  private void refuse(String file, String reason) {
    if (!reason.equals(refusals.put(file, reason))) {
      LOG.warn("jobtypes/{} was refused. {}", file, reason);
    }
  }

  private void deploy() throws IOException, InterruptedException {
    Set<String> inUse = jobTypes.inUse();
    Set<String> needed = new HashSet<>(inUse);
    active.forEach(provider -> needed.add(provider.copy()));
    shelf.prune(needed);
    choose();
    // A worker with a temporary folder keeps the draining flags that the home's server recorded.
    if (settings.durable()) {
      shelf.markDraining(
          inUse.stream()
              .filter(hash -> active.stream().noneMatch(provider -> provider.copy().equals(hash)))
              .collect(Collectors.toSet()));
    }
    Map<Copy, Path> usable = new LinkedHashMap<>();
    Map<String, String> refused = new TreeMap<>(refusals);
    for (Copy copy : shelf.all()) {
      String reason = broken.get(copy.hash());
      if (reason == null) {
        usable.put(copy, shelf.origin(copy));
      } else {
        refused.put(requireNonNullElse(copy.file(), copy.fileName()), reason);
      }
    }
    if (jobTypes.deploy(new JobTypes.Deployment(active, usable, site, refused))) {
      onChange.run();
    }
    jobTypes.unloadDrained();
  }

  /** Activates the most preferred jar of each bundle that can still be loaded. */
  private void choose() throws InterruptedException {
    Map<String, Provider> chosen = new HashMap<>();
    for (List<Copy> versions : shelf.byPreference().values()) {
      for (Copy copy : versions) {
        Optional<Provider> provider = load(copy);
        if (provider.isPresent()) {
          chosen.put(copy.hash(), provider.get());
          break;
        }
      }
    }
    List<Provider> next =
        shelf.all().stream().map(copy -> chosen.get(copy.hash())).filter(Objects::nonNull).toList();
    if (settings.durable()) {
      next.stream()
          .filter(provider -> !active.contains(provider))
          .forEach(
              provider ->
                  LOG.info(
                      "{} {} now offers {}.",
                      provider.name(),
                      provider.version(),
                      String.join(", ", provider.types())));
      active.stream()
          .filter(old -> next.stream().noneMatch(provider -> provider.name().equals(old.name())))
          .forEach(old -> LOG.info("{} {} has been withdrawn.", old.name(), old.version()));
    }
    active = next;
  }

  private Optional<Provider> load(Copy copy) throws InterruptedException {
    try {
      return broken.containsKey(copy.hash())
          ? Optional.empty()
          : Optional.of(jobTypes.load(copy.hash(), shelf.path(copy)));
    } catch (BadBundleException e) {
      LOG.warn("{} {} no longer loads. {}", copy.name(), copy.version(), e.getMessage());
      broken.put(copy.hash(), String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }
}
