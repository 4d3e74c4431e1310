package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Engine;
import dev.headway.tasktracker.launch.Errands;
import dev.headway.tasktracker.process.Platform;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Stops what an attempt left on a cluster, within one deadline. */
final class ClusterCleanUp {
  private static final Pattern LISTED = Pattern.compile("(?m)^ *(application_\\d+_\\d+)\\s");
  private static final String LIVE_STATES = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING";

  private final OutsideWork work;
  private final Workshop workshop;
  private final Errands errands;

  private final Consumer<String> notes;
  private final Map<String, String> environment;
  private final List<String> warnings = new ArrayList<>();

  ClusterCleanUp(OutsideWork work, Errands errands, Workshop workshop, Consumer<String> notes) {
    this.work = work;

    this.workshop = workshop;
    this.errands = errands;
    this.notes = notes;
    this.environment = new HashMap<>(work.environment());
  }

  /**
   * Returns a sentence for each thing that may still be running.
   *
   * @param submitted the YARN applications that the output names as submitted, and not as ended
   */
  List<String> run(Set<String> submitted) throws InterruptedException {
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
    if (work.killsYarn() && (!submitted.isEmpty() || work.yarnTag() != null)) {
      String yarn = yarn();
      kill(yarn, submitted);
      if (work.yarnTag() != null) {
        kill(
            yarn,
            tagged(yarn, work.yarnTag()).stream().filter(id -> !submitted.contains(id)).toList());
      }
    }
    return warnings;
  }

  /** One at a time: given several, {@code yarn} succeeds if it finds any of them. */
  private void kill(String yarn, Collection<String> applications) throws InterruptedException {
    for (String id : applications) {
      errands
          .run(List.of(yarn, "application", "-kill", id), environment)
          .failure()
          .ifPresentOrElse(
              why ->
                  warnings.add("YARN application %s could not be stopped: %s.".formatted(id, why)),
              () -> notes.accept("Stopped YARN application " + id + "."));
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
  private String yarn() throws InterruptedException {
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
      return site.orElse("yarn");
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
    return hadoop.home().resolve("bin/yarn").toString();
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
