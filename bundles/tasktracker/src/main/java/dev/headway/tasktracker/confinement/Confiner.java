package dev.headway.tasktracker.confinement;

import dev.headway.core.Settings;
import dev.headway.core.worker.Confinement;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.FileAccess;
import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.os.SystemCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects which confinement mechanism works on this machine, and builds the command prefix that
 * applies it.
 */
public final class Confiner {

  private static final Logger LOG = LoggerFactory.getLogger(Confiner.class);

  /** The start of the line with which {@code confine.pl} reports a failure. */
  public static final String FAILURE_PREFIX = "Error: The job could not be confined: ";

  private static final String SUPERVISOR = "supervisor";
  private static final int LANDLOCK_WITH_SIGNALS = 6;
  private static final int LANDLOCK_WITH_SOCKETS = 9;

  /**
   * How long computed rules are cached. A burst of jobs starts many supervisors, which can then
   * share one scan of the file system.
   */
  private static final long RULES_CACHE_NANOS = Duration.ofSeconds(1).toNanos();

  private record CachedRules(List<FileAccess> accesses, CommandPrefix rules, long time) {}

  private @Nullable CachedRules cached;
  private final ConfinementPolicy policy;
  private final Optional<ConfineScript> script;
  private final Optional<Confinement.Kind> mechanism;
  private final Confinement confinement;

  /**
   * Probes the mechanisms that the setting allows, in order of preference. A local run is never
   * confined.
   */
  public Confiner(Settings settings, Path worker, ConfinementPolicy policy, boolean hasAccounts)
      throws IOException, InterruptedException {
    this.policy = policy;
    Optional<String> need = ConfineScript.unmetRequirement();
    this.script = need.isEmpty() ? Optional.of(ConfineScript.install(worker)) : Optional.empty();
    List<Confinement.Kind> allowed = settings.durable() ? allowedBy(settings) : List.of();
    Confinement found =
        allowed.isEmpty()
            ? Confinement.OFF
            : need.isPresent()
                ? new Confinement(Confinement.Kind.UNAVAILABLE, need.get())
                : probe(allowed, ProjectFolder.of(worker, "probe").create());
    this.mechanism = Optional.of(found.kind()).filter(allowed::contains);
    this.confinement =
        !hasAccounts
            ? found
            : new Confinement(
                Confinement.Kind.ACCOUNTS,
                mechanism.isPresent()
                    ? null
                    : "The jobs of a type with execute.as.user=false are not confined.");
    if (confinement.kind() == Confinement.Kind.UNAVAILABLE) {
      LOG.warn(
          "This worker cannot confine jobs, so it runs only what admins uploaded and started, and trusted projects. {}",
          confinement.note());
    } else if (confinement.note() != null) {
      LOG.info(
          "Jobs are confined by {}. {}",
          confinement.kind().name().toLowerCase(Locale.ROOT),
          confinement.note());
    }
  }

  private static List<Confinement.Kind> allowedBy(Settings settings) {
    return switch (IsolationSettings.CONFINEMENT.from(settings)) {
      case "namespaces" -> List.of(Confinement.Kind.NAMESPACES);
      case "landlock" -> List.of(Confinement.Kind.LANDLOCK);
      case "off" -> List.of();
      default -> List.of(Confinement.Kind.NAMESPACES, Confinement.Kind.LANDLOCK);
    };
  }

  private Confinement probe(List<Confinement.Kind> allowed, ProjectFolder project)
      throws IOException, InterruptedException {
    FileAccess workerFiles =
        FileAccess.NONE.with(List.of(project.attempts()), List.of(project.shared()));
    List<String> reasons = new ArrayList<>();
    for (Confinement.Kind kind : allowed) {
      SystemCommand tried =
          SystemCommand.run(
              script
                  .orElseThrow()
                  .prefixArguments(
                      kind, project.path(), rules(kind, FileAccess.NONE, workerFiles).arguments()),
              "");
      if (tried.succeeded()) {
        return new Confinement(
            kind,
            kind == Confinement.Kind.LANDLOCK
                ? landlockNote(tried.output(), policy.rules(FileAccess.NONE, workerFiles))
                : null);
      }
      reasons.add(
          (kind == Confinement.Kind.LANDLOCK
                  ? "Landlock is not available (%s)."
                  : "Namespaces are not allowed (%s).")
              .formatted(tried.output().replace(FAILURE_PREFIX, "").replace('\n', ' ')));
    }
    return new Confinement(Confinement.Kind.UNAVAILABLE, String.join(" ", reasons));
  }

  private static String landlockNote(String version, FileRules rules) {
    return "Jobs cannot make new files directly in %s.%s%s"
        .formatted(
            rules.partlyProtectedFolders().stream()
                .map(Path::toString)
                .collect(Collectors.joining(", ")),
            Integer.parseInt(version) < LANDLOCK_WITH_SIGNALS
                ? " Before Linux 6.12 they can signal any process of the account."
                : "",
            Integer.parseInt(version) < LANDLOCK_WITH_SOCKETS
                ? " This kernel lets them use the account's sockets, such as Docker's."
                : "");
  }

  public Confinement confinement() {
    return confinement;
  }

  /** Returns whether a mechanism is available. {@link #prefixFor} may be called only if one is. */
  public boolean canConfine() {
    return mechanism.isPresent();
  }

  /**
   * Returns the prefix that confines a command of a project.
   *
   * @param workerFiles the files in the worker's folder that the command may access
   * @param supervisor the supervisor's own folder, if the command is a supervisor
   */
  public synchronized CommandPrefix prefixFor(
      ProjectFolder project,
      FileAccess granted,
      FileAccess workerFiles,
      Optional<Path> supervisor) {
    Confinement.Kind kind = mechanism.orElseThrow();
    List<FileAccess> accesses = List.of(granted, workerFiles);
    if (cached == null
        || !cached.accesses().equals(accesses)
        || System.nanoTime() - cached.time() > RULES_CACHE_NANOS
        || !cached.rules().isCurrent()) {
      if (kind == Confinement.Kind.NAMESPACES) {
        policy.createMountPoints();
      }
      cached = new CachedRules(accesses, rules(kind, granted, workerFiles), System.nanoTime());
    }
    List<String> rules = new ArrayList<>(cached.rules().arguments());
    supervisor.ifPresent(folder -> rules.addAll(List.of("write=" + folder, SUPERVISOR)));
    return new CommandPrefix(
        script.orElseThrow().prefixArguments(kind, project.path(), rules),
        cached.rules().listedFolders());
  }

  /**
   * Returns the prefix for a supervisor that is not confined, or empty if this machine cannot run
   * {@code confine.pl}.
   */
  public Optional<List<String>> unconfinedSupervisor() {
    return script.map(
        it -> it.prefixArguments(Confinement.Kind.OFF, it.folder(), List.of(SUPERVISOR)));
  }

  private CommandPrefix rules(Confinement.Kind kind, FileAccess granted, FileAccess workerFiles) {
    return kind == Confinement.Kind.LANDLOCK
        ? policy.forLandlock(granted, workerFiles)
        : policy.forMounts(granted, workerFiles);
  }

  public FileView view(FileAccess granted, FileAccess workerFiles) {
    return policy.rules(granted, workerFiles);
  }
}
