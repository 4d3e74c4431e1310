package dev.headway.tasktracker.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.task.Briefing;
import dev.headway.core.task.Plan;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.TaskSignals;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.StopRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker's side of the mailbox: the files through which an attempt's processes communicate with
 * the JobTracker. The files survive a restart of the worker or the JobTracker. A job can write to
 * the folder, so no symbolic link in it is followed.
 */
public final class AttemptMailbox {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptMailbox.class);
  private static final Gson GSON = new Gson();
  private static final String BRIEFINGS = "briefings";
  private static final String PROGRESS_FILE = "news";
  private static final int MAX_PROGRESS_BYTES = 1 << 20;

  /**
   * The progress that a task's process writes to the file {@code news}. Any field may be missing
   * from the JSON.
   */
  record ProgressReport(
      long pulse,
      @Nullable Integer percent,
      @Nullable Map<String, Map<String, Long>> counters,
      boolean wantsCommit,
      @Nullable Set<String> lostInputs,
      long outputBytes) {}

  /** Uploads a parcel to the JobTracker, and returns its hash. */
  public interface ParcelUploader {
    String upload(Path zip) throws IOException;
  }

  private final AttemptFiles files;
  private final ParcelUploader parcelUploader;
  private final Clock clock;
  private final Runnable onUpdate;
  private final Map<Integer, Plan> plans = new TreeMap<>();
  private final Map<Integer, PlanSummary> summaries = new TreeMap<>();
  private final Set<Integer> withdrawn = new HashSet<>();
  private ProgressReport progress = new ProgressReport(0, null, null, false, null, 0);
  private int sentPlans;
  private long lastBriefingStamp;
  private boolean mayCommit;
  private volatile boolean isOpen;

  public AttemptMailbox(
      AttemptFiles files, ParcelUploader parcelUploader, Clock clock, Runnable onUpdate) {
    this.files = files;
    this.parcelUploader = parcelUploader;
    this.clock = clock;
    this.onUpdate = onUpdate;
  }

  /** Creates the mailbox's files for a job type that requests them, and returns the folder. */
  public static Path create(AttemptFiles files) throws IOException {
    Path name = files.createScratch().resolve(BRIEFINGS);
    Files.write(
        files.briefings(), new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    if (!Files.exists(name, LinkOption.NOFOLLOW_LINKS)) {
      Files.createLink(name, files.briefings());
    }
    return files.scratch();
  }

  /** Writes a plan to the mailbox as the attempt's first plan. */
  public static void submitPlan(Plan plan, AttemptFiles files) throws IOException {
    Parcel.write(plan, create(files).resolve(zipOf(1)));
  }

  private static String zipOf(int number) {
    return "plan-" + number + ".zip";
  }

  /**
   * Opens the mailbox if its files exist. Most attempts have no mailbox, and this check is all that
   * it costs them.
   */
  public void openIfCreated() {
    isOpen = files.briefings().toFile().exists();
  }

  /**
   * Opens the mailbox of an attempt that an earlier worker process started. Release 0.1.0 kept the
   * briefings only in the scratch folder, so the worker's own link is created if it is missing.
   */
  public void reopen() throws IOException {
    Path name = files.scratch().resolve(BRIEFINGS);
    if (!files.hasSharedFolder()
        && Files.isRegularFile(name, LinkOption.NOFOLLOW_LINKS)
        && !Files.exists(files.briefings())) {
      Files.createLink(files.briefings(), name);
    }
    openIfCreated();
  }

  /**
   * Reads the progress, plans and stop requests that the processes have written. Only the attempt's
   * own thread calls this. Returns false if a plan could not be sent yet.
   */
  public boolean collect() {
    if (!isOpen) {
      return true;
    }
    boolean hasUpdates = readProgress();
    boolean isSent = true;
    while (isSent && files.scratch().resolve(zipOf(sentPlans + 1)).toFile().exists()) {
      isSent = send(sentPlans + 1);
      sentPlans += isSent ? 1 : 0;
      hasUpdates |= isSent;
    }
    if (withdraw(number -> files.scratch().resolve("plan-" + number + ".stop").toFile().exists())
        || hasUpdates) {
      onUpdate.run();
    }
    return isSent;
  }

  private boolean readProgress() {
    if (!files.scratch().resolve(PROGRESS_FILE).toFile().isFile()) {
      return false;
    }
    try (InputStream in = files.openInScratch(PROGRESS_FILE)) {
      ProgressReport latest =
          requireNonNull(
              GSON.fromJson(
                  new String(in.readNBytes(MAX_PROGRESS_BYTES), UTF_8), ProgressReport.class));
      // Reject null counters, which would make the JobTracker fail when it adds them up.
      requireNonNullElse(latest.counters(), Map.<String, Map<String, Long>>of())
          .values()
          .forEach(group -> group.values().forEach(Objects::requireNonNull));
      synchronized (this) {
        boolean isNew = !latest.equals(progress);
        progress = latest;
        return isNew;
      }
    } catch (IOException | JsonParseException | NullPointerException e) {
      LOG.debug("The progress file of attempt {} cannot be read.", files.id(), e);
      return false;
    }
  }

  private boolean send(int number) {
    try {
      // Use a private copy, which the job cannot change between its validation and its upload.
      Path zip = files.parcel();
      try (InputStream in = files.openInScratch(zipOf(number))) {
        Files.copy(in, zip, StandardCopyOption.REPLACE_EXISTING);
      }
      Plan plan = Parcel.planIn(zip);
      Plan sent = Parcel.hasFiles(zip) ? plan.withParcel(parcelUploader.upload(zip)) : plan;
      synchronized (this) {
        plans.put(number, sent);
      }
    } catch (IOException | InvalidJobException | RefusedException e) {
      // Try again later if the JobTracker is unavailable, or if this worker is stopping and cannot
      // read files. In that case the next worker process sends the plan.
      if (Thread.currentThread().isInterrupted()
          || (e instanceof RefusedException refusal
              && refusal.kind() == RefusedException.Kind.UNAVAILABLE)) {
        return false;
      }
      deliverBriefing(
          new Briefing(
              0,
              false,
              List.of(),
              List.of(
                  PlanSummary.refused(number, String.valueOf(e.getMessage()), clock.millis()))));
    }
    return true;
  }

  /**
   * Marks the matching unfinished plans as withdrawn, and returns whether any was not marked
   * before.
   */
  private synchronized boolean withdraw(IntPredicate isUnwanted) {
    return withdrawn.addAll(unfinished().filter(isUnwanted::test).toList());
  }

  private Stream<Integer> unfinished() {
    return plans.keySet().stream()
        .filter(
            number -> !summaries.containsKey(number) || !summaries.get(number).status().isFinal());
  }

  /**
   * Passes a briefing to the attempt's processes. It is acknowledged even if the disk is full, so
   * that the attempt can still end.
   */
  public synchronized void deliverBriefing(Briefing briefing) {
    try {
      // The leading line end terminates a partial line that a crash may have left.
      Files.writeString(
          files.briefings(),
          "\n" + GSON.toJson(briefing) + "\n",
          StandardOpenOption.APPEND,
          LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      LOG.warn("The briefings file of attempt {} cannot be written: {}", files.id(), e.toString());
    }
    lastBriefingStamp = Math.max(lastBriefingStamp, briefing.stamp());
    mayCommit |= briefing.mayCommit();
    briefing.plans().forEach(summary -> summaries.put(summary.number(), summary));
    notifyAll();
  }

  /** Returns the mailbox's state for the next heartbeat, or null if the mailbox is not open. */
  public synchronized @Nullable TaskSignals signals(Supplier<@Nullable String> outputUrl) {
    if (!isOpen) {
      return null;
    }
    Map<Integer, Plan> proposals = new HashMap<>(plans);
    proposals.keySet().removeAll(summaries.keySet());
    return new TaskSignals(
        lastBriefingStamp,
        proposals,
        Set.copyOf(withdrawn),
        progress.pulse(),
        progress.wantsCommit() && !mayCommit,
        requireNonNullElse(progress.lostInputs(), Set.of()),
        progress.outputBytes(),
        outputUrl.get());
  }

  /**
   * Returns the details with progress and counters added: those of a plan that no process is
   * watching, or else the task's own.
   */
  public synchronized AttemptDetails addProgress(AttemptDetails details) {
    Optional<PlanSummary> plan =
        summaries.values().stream()
            .filter(summary -> !isWatched(summary.number()) && !summary.stages().isEmpty())
            .findFirst();
    Integer percent = plan.map(PlanOutcomes::percent).orElse(progress.percent());
    return percent == null
        ? details
        : new AttemptDetails(
            details.typeVersion(),
            Math.max(0, Math.min(100, percent)),
            details.link(),
            plan.map(PlanSummary::counters)
                .orElse(requireNonNullElse(progress.counters(), Map.of())),
            details.applications(),
            details.liveApplications());
  }

  private boolean isWatched(int number) {
    return plans.containsKey(number) && plans.get(number).isWatched();
  }

  /**
   * Waits until the attempt's plans have ended, and returns the attempt's final outcome. Call it
   * after the attempt's processes have ended.
   */
  public Outcome awaitPlans(
      Outcome own, CompletableFuture<StopRequest> killRequest, Consumer<LogLine> log)
      throws InterruptedException {
    if (!isOpen) {
      return own;
    }
    var unused = killRequest.thenRun(this::wake);
    Set<Integer> seen = watchedEndedPlans();
    while (true) {
      boolean isWanted = own.kind() == Outcome.Kind.SUCCEEDED && !killRequest.isDone();
      boolean isSent = collect();
      if (withdraw(any -> !isWanted)) {
        onUpdate.run();
      }
      synchronized (this) {
        if (unfinished().findAny().isEmpty() && (isSent || !isWanted)) {
          Outcome outcome =
              PlanOutcomes.of(own, summaries.values(), seen, killRequest.getNow(null), isSent);
          summaries.values().stream()
              .filter(summary -> !isWatched(summary.number()))
              .flatMap(PlanOutcomes::lines)
              .forEach(log);
          return outcome;
        }
        wait(1000);
      }
    }
  }

  private synchronized Set<Integer> watchedEndedPlans() {
    return summaries.values().stream()
        .filter(summary -> summary.status().isFinal())
        .map(PlanSummary::number)
        .filter(this::isWatched)
        .collect(Collectors.toSet());
  }

  private synchronized void wake() {
    notifyAll();
  }

  public boolean isOpen() {
    return isOpen;
  }
}
