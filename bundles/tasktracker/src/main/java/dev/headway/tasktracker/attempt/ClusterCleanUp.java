package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.AttemptId;
import dev.headway.tasktracker.launch.Errands;
import dev.headway.tasktracker.process.Platform;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stops what an attempt left on a cluster, within one deadline. */
final class ClusterCleanUp {
  private static final Pattern LISTED = Pattern.compile("(?m)^ *(application_\\d+_\\d+)\\s");
  private static final Pattern ID = Pattern.compile("application_\\d+_\\d+");

  /** A ResourceManager forgets old applications, and without recovery all of them at a restart. */
  private static final Pattern HAD_ENDED =
      Pattern.compile("has already finished|doesn't exist in RM");

  private static final int MOST_TAGS = 100;
  private static final String LIVE_STATES = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING";

  private final OutsideWork work;
  private final Workshop workshop;
  private final Errands errands;

  private final Consumer<String> notes;
  private final Map<String, String> environment;
  private final List<String> warnings = new ArrayList<>();
  private final Set<String> ended = new HashSet<>();

  ClusterCleanUp(OutsideWork work, Errands errands, Workshop workshop, Consumer<String> notes) {
    this.work = work;

    this.workshop = workshop;
    this.errands = errands;
    this.notes = notes;
    this.environment = new HashMap<>(work.environment());
  }

  /** A sentence for each thing that may still be running. */
  List<String> warnings() {
    return warnings;
  }

  /** The YARN applications that are now known to have ended. */
  Set<String> ended() {
    return ended;
  }

  /** Runs the job type's own commands for an attempt that was cut off. */
  void runOnKill() throws InterruptedException {
    for (Command command : work.onKill()) {
      Map<String, String> variables = new HashMap<>(environment);
      variables.putAll(command.environment());
      errands
          .run(command.arguments(), variables)
          .failure()
          .ifPresent(
              why ->
                  warnings.add("'%s' could not clean up: %s.".formatted(command.display(), why)));
    }
  }

  /** Takes the applications that the output names as submitted, and not as ended. */
  void stopApplications(Collection<String> submitted) throws InterruptedException {
    List<String> tags = Stream.ofNullable(work.yarnTag()).toList();
    if (work.killsYarn() && !(submitted.isEmpty() && tags.isEmpty())) {
      stop(yarn().orElse("yarn"), submitted, tags);
    }
  }

  /**
   * Stops, before a retry starts, what the attempts before it may have left. Their worker may be
   * gone, or may have found YARN away.
   *
   * @param commands the retry's own, which have not run yet
   * @throws InvalidJobException if any may still be running
   */
  void stopPredecessors(Action.Launch launch, List<Command> commands)
      throws InvalidJobException, InterruptedException {
    List<String> left =
        listed(launch, AttemptDetails.LEFT_APPLICATIONS).filter(ID.asMatchPredicate()).toList();
    List<String> tags =
        work.yarnTag() == null
            ? List.of()
            : predecessors(launch).map(OutsideWork::yarnTag).toList();
    if (!work.killsYarn() || (left.isEmpty() && tags.isEmpty())) {
      return;
    }
    Optional<String> yarn = yarn();
    if (yarn.isEmpty()) {
      // As when a job submits through ssh. To refuse would forbid its retries for good.
      notes.accept(
          "This worker has no way to YARN, so it cannot stop " + String.join(", ", left) + ".");
      return;
    }
    for (Command command : commands) {
      // The retry has no Kerberos ticket yet. If this fails, yarn says so.
      if (!new File(command.arguments().get(0)).getName().equals("kinit")) {
        break;
      }
      errands.run(command.arguments(), command.environment());
    }
    stop(yarn.get(), left, tags);
    if (!warnings.isEmpty()) {
      throw new InvalidJobException(
          "It was not started, because an earlier attempt may still be running on YARN. "
              + String.join(" ", warnings));
    }
  }

  private static Stream<AttemptId> predecessors(Action.Launch launch) {
    AttemptId retry = launch.attempt();
    return Stream.concat(
        listed(launch, AttemptDetails.LEFT_ATTEMPTS).flatMap(id -> AttemptId.parse(id).stream()),
        IntStream.range(Math.max(0, retry.number() - MOST_TAGS), retry.number())
            .mapToObj(number -> new AttemptId(retry.task(), number)));
  }

  private static Stream<String> listed(Action.Launch launch, String key) {
    return Stream.ofNullable(launch.properties().get(key))
        .flatMap(list -> Stream.of(list.value().split(",")));
  }

  private void stop(String yarn, Collection<String> known, List<String> tags)
      throws InterruptedException {
    kill(yarn, known);
    if (!tags.isEmpty()) {
      kill(
          yarn,
          tagged(yarn, String.join(",", tags)).stream().filter(id -> !known.contains(id)).toList());
    }
  }

  /** One at a time: given several, {@code yarn} succeeds if it finds any of them. */
  private void kill(String yarn, Collection<String> applications) throws InterruptedException {
    for (String id : applications) {
      Errands.Result result = errands.run(List.of(yarn, "application", "-kill", id), environment);
      if (HAD_ENDED.matcher(result.output()).find()) {
        ended.add(id);
      } else if (result.failure().isPresent()) {
        warnings.add(
            "YARN application %s could not be stopped: %s.".formatted(id, result.failure().get()));
      } else {
        ended.add(id);
        notes.accept("Stopped YARN application " + id + ".");
      }
    }
  }

  /** Finds those whose submission was cut short before it could print their ids. */
  private List<String> tagged(String yarn, String tag) throws InterruptedException {
    Errands.Result listing =
        errands.run(
            List.of(yarn, "application", "-list", "-appStates", LIVE_STATES, "-appTags", tag),
            environment);
    listing
        .failure()
        .ifPresent(
            why ->
                warnings.add(
                    "YARN could not be asked for applications with the tag %s: %s."
                        .formatted(tag, why)));
    return LISTED.matcher(listing.output()).results().map(found -> found.group(1)).toList();
  }

  /**
   * The site's own program; or that of the pinned engine, where the site has only a folder of
   * settings.
   */
  private Optional<String> yarn() throws InterruptedException {
    Optional<String> site =
        variable("HADOOP_HOME")
            .map(home -> new File(home, "bin/yarn"))
            .filter(File::canExecute)
            .map(File::getPath)
            .or(
                () ->
                    variable("PATH")
                        .flatMap(path -> Platform.findProgram("yarn", path))
                        .filter(ClusterCleanUp::isHadoops));
    Optional<String> configuration =
        variable("HADOOP_CONF_DIR").or(() -> variable("YARN_CONF_DIR"));
    if (site.isPresent() || configuration.isEmpty()) {
      return site;
    }
    environment.put("HADOOP_CONF_DIR", configuration.get());
    Engine hadoop =
        workshop.engines().list(workshop.settings()).stream()
            .filter(engine -> engine.name().equals("hadoop"))
            .findFirst()
            .orElseThrow();
    if (!hadoop.isInstalled()) {
      try {
        errands
            .runAsWorker(workshop.engines().installer(hadoop, workshop.settings()).arguments())
            .failure()
            .ifPresent(notes);
      } catch (IOException e) {
        notes.accept("Hadoop's client could not be fetched: " + e.getMessage());
      }
    }
    return Optional.of(hadoop.home().resolve("bin/yarn").toString());
  }

  /**
   * JavaScript has a package manager of the same name, which installs {@code yarnpkg} beside it.
   */
  private static boolean isHadoops(String yarn) {
    return !new File(yarn + "pkg").exists();
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.getOrDefault(name, System.getenv(name)))
        .filter(value -> !value.isBlank());
  }
}
