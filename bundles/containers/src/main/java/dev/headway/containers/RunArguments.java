package dev.headway.containers;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.container.ContainerKeys;
import dev.headway.internal.settings.ContainerSettings;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.ContainerRequest;
import dev.headway.tasktracker.os.OsAccount;
import dev.headway.tasktracker.os.SystemCommand;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds the arguments of the engine's {@code run}. A job chooses only the image and the limits
 * among them.
 */
record RunArguments(
    Settings settings,
    EngineInfo.Abilities engine,
    AttemptFiles files,
    Optional<OsAccount> account) {

  /** Returns the label of an attempt's container. */
  static String labelOf(AttemptId attempt) {
    return "dev.headway.attempt=" + attempt;
  }

  /** Returns the label of all the containers of a run. */
  static String labelOf(RunKey run) {
    return "dev.headway.run=" + run;
  }

  List<String> of(AttemptSpec spec, ContainerRequest request, Path script)
      throws InvalidJobException, IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "run",
                "--rm",
                "--pull=never",
                "--label=" + labelOf(files.id()),
                "--label=" + labelOf(files.id().run()),
                "--stop-signal=SIGTERM",
                // The engine would keep a copy of the output in which no secret is masked.
                "--log-driver=none",
                "--cap-drop=ALL",
                "--security-opt=no-new-privileges",
                // SELinux would keep the container from the worker's files, unless all of them were
                // labelled for each job.
                "--security-opt=label=disable",
                "--entrypoint=/bin/sh"));
    if (engine.isPodman()) {
      // Podman would pass on the worker's proxy variables, which may hold a password.
      words.add("--http-proxy=false");
    }
    words.addAll(user());
    words.addAll(limits(request));
    // Another job of the project could replace the run's directory or the cache with a link, which
    // the engine would follow. No job can replace their parents.
    for (Path folder :
        Stream.concat(Stream.of(spec.runDirectory()), spec.cache().stream()).toList()) {
      words.add(mount(requireNonNull(folder.getParent()), "rw"));
    }
    for (Path path : List.of(files.scratch(), files.results(), files.attachment())) {
      words.add(mount(path, "rw"));
    }
    words.addAll(List.of(mount(files.properties(), "ro"), mount(files.provided(), "ro")));
    ContainerSettings.mounts(settings).forEach(mount -> words.add("--volume=" + mount));
    ContainerSettings.OPTIONS
        .from(settings)
        .ifPresent(text -> words.addAll(List.of(text.split("\\s+"))));
    words.addAll(List.of(requireNonNull(request.image()), script.toString()));
    return words;
  }

  private static String mount(Path path, String mode) throws IOException {
    if (path.toString().contains(":")) {
      throw new IOException(
          "a container cannot mount %s, because the path has a colon.".formatted(path));
    }
    return "--volume=%s:%s:%s".formatted(path, path, mode);
  }

  /** Returns the options with which the container's files belong to the job's account. */
  private List<String> user() throws InvalidJobException, IOException, InterruptedException {
    if (engine.isRootless()) {
      if (account.isPresent()) {
        throw new InvalidJobException(
            "A rootless container engine cannot run the job as %s. The worker needs Docker's service, or Podman under root."
                .formatted(account.get().name()));
      }
      // In a rootless container, root is the account that started it.
      return List.of("--user=0:0");
    }
    List<String> groups = List.of(id("-G").split(" "));
    return Stream.concat(
            Stream.of("--user=" + id("-u") + ":" + groups.get(0)),
            groups.stream().skip(1).map(group -> "--group-add=" + group))
        .toList();
  }

  private String id(String option) throws IOException, InterruptedException {
    SystemCommand id =
        account.isPresent()
            ? SystemCommand.run("id", option, account.get().name())
            : SystemCommand.run("id", option);
    if (!id.succeeded()) {
      throw new IOException("the ids of its account are not known. " + id.output());
    }
    return id.output();
  }

  private List<String> limits(ContainerRequest request) throws InvalidJobException {
    List<String> words = new ArrayList<>();
    if (request.memory() > 0) {
      requireAbility(engine.limitsMemory(), ContainerKeys.MEMORY);
      words.addAll(List.of("--memory=" + request.memory(), "--memory-swap=" + request.memory()));
    }
    if (request.milliCpus() > 0) {
      requireAbility(engine.limitsCpus(), ContainerKeys.CPUS);
      words.add("--cpus=" + BigDecimal.valueOf(request.milliCpus(), 3));
    }
    return words;
  }

  private static void requireAbility(boolean isPresent, String key) throws InvalidJobException {
    if (!isPresent) {
      throw new InvalidJobException(
          "The worker's container engine cannot enforce %s. Without root it needs version 2 of cgroups, with that controller delegated to the account."
              .formatted(key));
    }
  }
}
