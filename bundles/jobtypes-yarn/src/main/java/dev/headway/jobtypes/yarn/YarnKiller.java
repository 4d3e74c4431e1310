package dev.headway.jobtypes.yarn;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.io.Programs;
import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.worker.AttemptId;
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
import java.util.stream.Stream;

/** Kills YARN applications with the {@code yarn} program. */
final class YarnKiller implements ClusterApplications.Killer {
  private static final Pattern LISTED = Pattern.compile("(?m)^ *(application_\\d+_\\d+)\\s");

  /**
   * Matches the output for an application that has already ended. A ResourceManager forgets old
   * applications, and forgets all of them at a restart unless recovery is enabled.
   */
  private static final Pattern HAD_ENDED =
      Pattern.compile("has already finished|doesn't exist in RM");

  private static final String LIVE_STATES = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING";

  private final ExternalCleanup cleanup;
  private final Engines engines;
  private final Settings settings;
  private final HelperCommands helperCommands;

  private final Consumer<String> notes;
  private final Map<String, String> environment;
  private final List<String> warnings = new ArrayList<>();
  private final Set<String> ended = new HashSet<>();

  YarnKiller(
      ExternalCleanup cleanup,
      HelperCommands helperCommands,
      Engines engines,
      Settings settings,
      Consumer<String> notes) {
    this.cleanup = cleanup;

    this.engines = engines;
    this.settings = settings;
    this.helperCommands = helperCommands;
    this.notes = notes;
    this.environment = new HashMap<>(cleanup.environment());
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public Set<String> ended() {
    return ended;
  }

  @Override
  public void kill(Collection<String> submitted) throws InterruptedException {
    List<String> tags = Stream.ofNullable(cleanup.tag()).toList();
    if (cleanup.killsApplications() && !(submitted.isEmpty() && tags.isEmpty())) {
      stop(yarn().orElse("yarn"), submitted, tags);
    }
  }

  @Override
  public void killEarlier(
      List<AttemptId> attempts, List<String> applications, List<Command> commands)
      throws InvalidJobException, InterruptedException {
    List<String> left =
        applications.stream().filter(YarnApplications.ID.asMatchPredicate()).toList();
    List<String> tags =
        cleanup.tag() == null ? List.of() : attempts.stream().map(YarnApplications::tag).toList();
    if (!cleanup.killsApplications() || (left.isEmpty() && tags.isEmpty())) {
      return;
    }
    Optional<String> yarn = yarn();
    if (yarn.isEmpty()) {
      // This happens when a job submits through ssh, for example. Failing here would prevent the
      // job from ever being retried.
      notes.accept(
          "This worker has no yarn program or Hadoop configuration, so it cannot stop "
              + String.join(", ", left)
              + ".");
      return;
    }
    for (Command command : commands) {
      // Run the job's leading kinit commands, because the retry has no Kerberos ticket yet. If
      // kinit fails, yarn reports the error.
      if (!new File(command.arguments().get(0)).getName().equals("kinit")) {
        break;
      }
      helperCommands.run(command.arguments(), command.environment());
    }
    stop(yarn.get(), left, tags);
    if (!warnings.isEmpty()) {
      throw new InvalidJobException(
          "It was not started, because an earlier attempt may still be running on YARN. "
              + String.join(" ", warnings));
    }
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

  /**
   * Kills the applications one at a time, because with several ids {@code yarn} reports success if
   * it finds any of them.
   */
  private void kill(String yarn, Collection<String> applications) throws InterruptedException {
    for (String id : applications) {
      HelperCommands.Result result =
          helperCommands.run(List.of(yarn, "application", "-kill", id), environment);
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

  /**
   * Lists the live applications that have a tag. This finds those whose client was killed before it
   * printed their ids.
   */
  private List<String> tagged(String yarn, String tag) throws InterruptedException {
    HelperCommands.Result listing =
        helperCommands.run(
            List.of(yarn, "application", "-list", "-appStates", LIVE_STATES, "-appTags", tag),
            environment);
    // An older yarn refuses the option, or reads it as one more state.
    if (listing.failure().isPresent() && listing.output().contains("-appTags")) {
      listing = listWithOwnProgram(yarn, tag);
    }
    listing
        .failure()
        .ifPresent(
            why ->
                warnings.add(
                    "YARN could not be asked for applications with the tag %s: %s."
                        .formatted(tag, why)));
    return LISTED.matcher(listing.output()).results().map(found -> found.group(1)).toList();
  }

  /** Lists the applications with a tag for Hadoop before 2.9, whose {@code yarn} cannot. */
  private HelperCommands.Result listWithOwnProgram(String yarn, String tag)
      throws InterruptedException {
    try {
      String jar = YarnRunnerJar.extractTo(helperCommands.folder()).toString();
      return helperCommands.run(
          List.of(
              yarn,
              "jar",
              jar,
              "dev.headway.runners.applications.TaggedApplications",
              LIVE_STATES,
              tag),
          environment);
    } catch (IOException e) {
      return new HelperCommands.Result("", Optional.of(String.valueOf(e.getMessage())));
    }
  }

  /**
   * Returns the site's {@code yarn} program. If the site has only a configuration folder, returns
   * the pinned engine's program, and installs the engine if necessary.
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
                        .flatMap(path -> Programs.find("yarn", path))
                        .filter(YarnKiller::isHadoopYarn));
    Optional<String> configuration =
        variable("HADOOP_CONF_DIR").or(() -> variable("YARN_CONF_DIR"));
    if (site.isPresent() || configuration.isEmpty()) {
      return site;
    }
    environment.put("HADOOP_CONF_DIR", configuration.get());
    Engine hadoop =
        engines.list(settings).stream()
            .filter(engine -> engine.name().equals("hadoop"))
            .findFirst()
            .orElseThrow();
    if (!hadoop.isInstalled()) {
      try {
        helperCommands.runAsWorker(engines.installer(hadoop, settings)).failure().ifPresent(notes);
      } catch (IOException e) {
        notes.accept("Hadoop's client could not be fetched: " + e.getMessage());
      }
    }
    return Optional.of(hadoop.home().resolve("bin/yarn").toString());
  }

  /**
   * Returns false for the JavaScript package manager of the same name, which is recognised by the
   * {@code yarnpkg} next to it.
   */
  private static boolean isHadoopYarn(String yarn) {
    return !new File(yarn + "pkg").exists();
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.getOrDefault(name, System.getenv(name)))
        .filter(value -> !value.isBlank());
  }
}
