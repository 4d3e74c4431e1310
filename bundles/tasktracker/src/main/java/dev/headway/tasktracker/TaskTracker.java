package dev.headway.tasktracker;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.internal.component.OptionalBundle;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.jobtype.TokenIssuer;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.JobRendering;
import dev.headway.internal.worker.LocalRunWorker;
import dev.headway.internal.worker.LocalWorker;
import dev.headway.tasktracker.account.JobAccounts;
import dev.headway.tasktracker.attempt.AttemptRendering;
import dev.headway.tasktracker.attempt.WorkerContext;
import dev.headway.tasktracker.confinement.ConfinementPolicy;
import dev.headway.tasktracker.confinement.Confiner;
import dev.headway.tasktracker.confinement.InstallationPaths;
import dev.headway.tasktracker.files.ClassArchives;
import dev.headway.tasktracker.files.JobCaches;
import dev.headway.tasktracker.files.PlanFolders;
import dev.headway.tasktracker.files.ProjectCache;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.files.ProjectUnpacker;
import dev.headway.tasktracker.files.RunDirectories;
import dev.headway.tasktracker.files.RunDirectoryIndex;
import dev.headway.tasktracker.files.RunDirectorySync;
import dev.headway.tasktracker.files.SpareCopies;
import dev.headway.tasktracker.identity.WorkerIdentityManager;
import dev.headway.tasktracker.launch.AttemptLimits;
import dev.headway.tasktracker.launch.ContainerRunner;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.ProcessMarkers;
import dev.headway.tasktracker.launch.RemoteLauncher;
import dev.headway.tasktracker.os.Platform;
import dev.headway.tasktracker.process.LocalLauncher;
import dev.headway.tasktracker.process.WarmProcesses;
import dev.headway.tasktracker.types.BundleLoader;
import dev.headway.tasktracker.types.Deployer;
import dev.headway.tasktracker.types.JobTypeRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker component. It communicates with the JobTracker only through heartbeats, even when both
 * are in the same process.
 */
@Component(
    immediate = true,
    service = {LocalWorker.class, LocalRunWorker.class})
public final class TaskTracker implements LocalWorker, LocalRunWorker, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TaskTracker.class);

  /**
   * The disk space that is reserved for when the disk is full. It is enough for the worker to
   * start, and to start or kill some attempts.
   */
  private static final long RESERVE_BYTES = 8 << 20;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(work -> daemon(work, "attempt"));
  private final BundleContext context;
  private final JobTypeRegistry jobTypes;
  private final LocalLauncher local;
  private final Optional<RemoteLauncher> remote;
  private final WarmProcesses warm;
  private final Optional<RunDirectorySync> sync;
  private final WorkerIdentityManager identity;
  private final WorkerContext worker;
  private final HeartbeatLoop loop;
  private final JobCaches caches;
  private final PlanFolders plans;
  private final Deployer deployer;
  private final Thread heartbeatThread;
  private final Thread deployerThread;

  @Activate
  public TaskTracker(
      BundleContext context,
      @Reference(target = Settings.WORKER) Settings settings,
      @Reference InterTrackerProtocol tracker,
      @Reference ProjectReader reader,
      @Reference PropertyResolver resolver,
      @Reference Engines engines,
      @Reference ClusterApplications applications,
      @Reference TokenIssuer tokens,
      @Reference ServiceComponentRuntime components)
      throws IOException, InterruptedException {
    this.context = context;
    Platform.configure(settings);
    JobAccounts accounts = new JobAccounts(settings);
    Path folder = WorkerFolder.open(settings, accounts);
    DiskReserve reserve = DiskReserve.open(folder, settings, RESERVE_BYTES);
    boolean usesPods = ProcessSettings.LAUNCHER.from(settings).equals("kubernetes");
    // Pods go on through a restart of the worker's machine, so it must not count as their end.
    identity =
        WorkerIdentityManager.acquire(
            folder, usesPods ? "kubernetes" : Platform.bootId(), settings, accounts::erase);
    ProcessMarkers markers = new ProcessMarkers(identity.current().id());
    AttemptLimits limits = AttemptLimits.of(settings);
    ProjectCache cache =
        new ProjectCache(
            folder.resolve("cache"),
            WorkerSettings.CACHE_SIZE.from(settings),
            tracker::openArchive);
    ConfinementPolicy policy =
        new ConfinementPolicy(
            settings, folder, InstallationPaths.of(context), engines.cache(settings));
    local =
        new LocalLauncher(
            settings,
            folder,
            markers,
            accounts,
            new Confiner(settings, folder, policy, accounts.areInUse()),
            limits,
            () -> OptionalBundle.CONTAINERS.service(context, ContainerRunner.class));
    remote =
        usesPods
            ? Optional.of(
                OptionalBundle.KUBERNETES
                    .service(context, RemoteLauncher.Factory.class)
                    .create(
                        new RemoteLauncher.Worker(
                            settings,
                            folder,
                            identity.current().id(),
                            local,
                            (project, run) ->
                                ProjectFolder.of(folder, project).runs().resolve(run.toString()))))
            : Optional.empty();
    Launcher launcher = remote.isPresent() ? remote.get() : local;
    jobTypes =
        new JobTypeRegistry(
            new BundleLoader(context, components, threads, limits.jobType()),
            type -> remote.isEmpty() || remote.get().canRun(type));
    MachineMonitor machine = new MachineMonitor(settings, folder, usesPods);
    warm = new WarmProcesses(local, settings, machine.memory(), threads);
    RunDirectoryIndex runs = new RunDirectoryIndex(folder);
    sync =
        settings.durable()
            ? Optional.of(new RunDirectorySync(runs, Platform.bootId(), threads))
            : Optional.empty();
    plans = new PlanFolders(runs, cache, reader, accounts::erase, threads);
    ProjectUnpacker unpacker = new ProjectUnpacker(cache, reader);
    SpareCopies spares =
        new SpareCopies(
            folder.resolve("spare"),
            unpacker,
            settings.durable() ? WorkerSettings.CACHE_SIZE.from(settings) : 0,
            threads);
    RunDirectories directories =
        new RunDirectories(
            runs,
            sync,
            unpacker,
            spares,
            accounts::erase,
            threads,
            settings.durable() ? WorkerSettings.KEPT_RUNS_SIZE.from(settings) : Long.MAX_VALUE);
    caches = new JobCaches(settings, folder, accounts, directories::held, threads);
    worker =
        new WorkerContext(
            directories,
            spares,
            caches,
            plans,
            tracker::storeParcel,
            launcher,
            warm,
            accounts,
            jobTypes,
            resolver,
            engines,
            new ClassArchives(engines),
            applications,
            tokens,
            ObjectStore.Factory.ofBundle(context),
            settings,
            limits,
            reserve,
            threads);
    loop =
        new HeartbeatLoop(
            tracker,
            identity,
            RunSettings.SLOTS.from(settings),
            worker,
            machine,
            new ClusterBundleFetcher(settings, tracker::openArchive, threads));
    deployer = new Deployer(settings, folder, reader, resolver, jobTypes, loop::requestHeartbeat);
    heartbeatThread = new Thread(loop, "tasktracker");
    deployerThread = daemon(deployer, "deployer");
  }

  /**
   * Starts the threads. This is called after the built-in job types have been added, so the first
   * heartbeat lists them all.
   */
  @Activate
  public void start() throws IOException, InterruptedException {

    deployer.update();
    deployerThread.start();
    heartbeatThread.start();
  }

  /**
   * Adds a built-in job type. Drop-in bundles are handled by the deployer instead, which calls
   * their code with a timeout.
   */
  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addJobType(ServiceReference<JobType> reference) {
    JobType service =
        BundleLoader.isDropIn(reference.getBundle()) ? null : context.getService(reference);
    if (service != null) {
      jobTypes.addBuiltIn(reference.getBundle(), service);
      loop.requestHeartbeat();
    }
  }

  public void removeJobType(ServiceReference<JobType> reference) {
    jobTypes.removeBuiltIn(reference.getBundle());
    loop.requestHeartbeat();
  }

  @Override
  public Report report() {
    return loop.report();
  }

  @Override
  public void setActive(boolean isActive) {
    loop.setActive(isActive);
  }

  @Override
  public void end(String reason) {
    loop.end(reason);
  }

  @Override
  public String awaitEnd() throws InterruptedException {
    return loop.awaitEnd();
  }

  /**
   * Stops the worker. Running jobs are not killed, so that the next worker process can adopt them.
   */
  @Deactivate
  @Override
  public void close() throws IOException {
    try {
      for (Thread thread : List.of(heartbeatThread, deployerThread)) {
        thread.interrupt();
        thread.join();
      }
      threads.shutdownNow();
      if (!threads.awaitTermination(5, TimeUnit.SECONDS)) {
        LOG.warn(
            "The worker is stopping although a call to a job type, or a copy or deletion of files, has not finished.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      remote.ifPresent(Launcher::close);
      local.close();
      warm.close();
      sync.ifPresent(RunDirectorySync::close);
      identity.close();
      caches.close();
    }
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    // Do not inherit the context class loader, which could be a drop-in's and would then leak after
    // the drop-in is removed.
    thread.setContextClassLoader(TaskTracker.class.getClassLoader());
    return thread;
  }

  @Override
  public void listenAt(URI url) {
    plans.listenAt(url);
    remote.ifPresent(launcher -> launcher.listenAt(url));
  }

  @Override
  public SeekableByteChannel openAttemptFiles(AttemptId attempt, String token) throws IOException {
    return remote
        .orElseThrow(() -> new NoSuchFileException(attempt.toString()))
        .openFiles(attempt, token);
  }

  @Override
  public SeekableByteChannel openOutput(String path, String secret) throws IOException {
    return plans.open(path, secret);
  }

  @Override
  public void setDirectoryListener(DirectoryListener listener) {
    worker.directories().setListener(listener);
  }

  @Override
  public JobRendering render(Action.Launch launch, Path runDirectory, Path scratch)
      throws InvalidJobException, IOException, InterruptedException {
    return AttemptRendering.of(launch, runDirectory, scratch, worker);
  }
}
