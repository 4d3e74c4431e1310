package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.thread.ResilientLoop;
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
  private final JobTypeRegistry jobTypes;
  private final Runnable onChange;
  private final DropFolder folder;
  private final BundleArchive archive;

  /** The reasons why files in the folder were refused, by file name. */
  private final Map<String, String> refusals = new TreeMap<>();

  /** The reasons why archived jars no longer load, as after an upgrade of Headway, by hash. */
  private final Map<String, String> broken = new HashMap<>();

  private SiteTypeSettings site;
  private List<JobTypeProvider> active = List.of();
  private String lastError = "";

  public Deployer(
      Settings settings,
      Path workerFolder,
      ProjectReader reader,
      PropertyResolver resolver,
      JobTypeRegistry jobTypes,
      Runnable onChange)
      throws IOException {
    this.settings = settings;
    this.reader = reader;
    this.resolver = resolver;
    this.jobTypes = jobTypes;
    this.onChange = onChange;
    this.folder = new DropFolder(settings.home().resolve("jobtypes"));
    this.archive =
        new BundleArchive(
            workerFolder.resolve("jobtypes"), settings.home().resolve("worker/jobtypes"));
    this.site = SiteTypeSettings.read(settings, reader, resolver);
  }

  @Override
  public void run() {
    ResilientLoop.repeat(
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
      DropFolder.Changes changes = folder.scan();
      if (changes.settingsChanged()) {
        site = SiteTypeSettings.read(settings, reader, resolver);
      }
      for (Path jar : changes.arrived()) {
        receive(jar);
      }
      changes
          .jars()
          .ifPresent(
              jars -> {
                if (archive.uninstallMissing(jars)) {
                  // Report every jar again, because a jar with the same content as an uninstalled
                  // one has no index entry of its own.
                  folder.forgetJars();
                }
                archive.recordRemovals(jars, refusals.keySet());
                refusals.keySet().retainAll(jars);
              });
      deploy();
      archive.save();
      lastError = "";
    } catch (IOException | RuntimeException e) {
      if (!e.toString().equals(lastError) && !Thread.currentThread().isInterrupted()) {
        LOG.warn(
            "The job types could not be brought up to date, and the worker keeps trying: {}",
            BundleErrorMessages.ofThrown(e));
      }
      lastError = e.toString();
    }
  }

  private void receive(Path jar) throws InterruptedException {
    String file = DropFolder.name(jar);
    try {
      Path staged = Files.copy(jar, archive.staging(), StandardCopyOption.REPLACE_EXISTING);
      String hash = BundleJars.hash(staged);
      Optional<ArchivedBundle> known =
          archive.all().stream().filter(entry -> entry.hash().equals(hash)).findFirst();
      // After a restart every jar is reported again. A jar that is already archived is skipped, so
      // that the order of arrival does not change.
      if (known.isEmpty()
          || !file.equals(known.get().file())
          || !Files.exists(archive.path(known.get()))) {
        BundleJars.check(staged);
        JobTypeProvider provider = jobTypes.load(hash, staged);
        archive.accept(
            new ArchivedBundle(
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
      refuse(file, "It cannot be copied: " + BundleErrorMessages.ofThrown(e));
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
    active.forEach(provider -> needed.add(provider.hash()));
    archive.prune(needed);
    activatePreferred();
    // A worker with a temporary folder keeps the draining flags that the home's server recorded.
    if (settings.durable()) {
      archive.markDraining(
          inUse.stream()
              .filter(hash -> active.stream().noneMatch(provider -> provider.hash().equals(hash)))
              .collect(Collectors.toSet()));
    }
    Map<ArchivedBundle, Path> usable = new LinkedHashMap<>();
    Map<String, String> refused = new TreeMap<>(refusals);
    for (ArchivedBundle entry : archive.all()) {
      String reason = broken.get(entry.hash());
      if (reason == null) {
        usable.put(entry, archive.origin(entry));
      } else {
        refused.put(requireNonNullElse(entry.file(), entry.fileName()), reason);
      }
    }
    if (jobTypes.deploy(new JobTypeRegistry.Deployment(active, usable, site, refused))) {
      onChange.run();
    }
    jobTypes.unloadDrained();
  }

  /** Activates the most preferred jar of each bundle that can still be loaded. */
  private void activatePreferred() throws InterruptedException {
    Map<String, JobTypeProvider> chosen = new HashMap<>();
    for (List<ArchivedBundle> versions : archive.byPreference().values()) {
      for (ArchivedBundle entry : versions) {
        Optional<JobTypeProvider> provider = load(entry);
        if (provider.isPresent()) {
          chosen.put(entry.hash(), provider.get());
          break;
        }
      }
    }
    List<JobTypeProvider> next =
        archive.all().stream()
            .map(entry -> chosen.get(entry.hash()))
            .filter(Objects::nonNull)
            .toList();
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

  private Optional<JobTypeProvider> load(ArchivedBundle entry) throws InterruptedException {
    try {
      return broken.containsKey(entry.hash())
          ? Optional.empty()
          : Optional.of(jobTypes.load(entry.hash(), archive.path(entry)));
    } catch (BadBundleException e) {
      LOG.warn("{} {} no longer loads. {}", entry.name(), entry.version(), e.getMessage());
      broken.put(entry.hash(), String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }
}
