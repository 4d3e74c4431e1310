package dev.headway.jobtypes.hive;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TaskPlace;
import dev.headway.core.jobtype.TokenService;
import dev.headway.core.task.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A task context that keeps all its files in one folder and has no environment variables. */
record FakeTask(
    Path home, Map<String, String> properties, Map<String, String> settings, List<String> warnings)
    implements TaskContext {
  FakeTask(Path home, Map<String, String> properties, Map<String, String> settings) {
    this(home, properties, settings, new ArrayList<>());
  }

  @Override
  public String type() {
    return "hive";
  }

  @Override
  public String jobName() {
    return "job";
  }

  @Override
  public String required(String key) {
    return properties.get(key);
  }

  @Override
  public Optional<String> variable(String name) {
    return Optional.empty();
  }

  @Override
  public Path workingDirectory() {
    return home;
  }

  @Override
  public Path scratchDirectory() throws IOException {
    return Files.createDirectories(home.resolve("scratch"));
  }

  @Override
  public Path javaHome() {
    return Path.of("/jdk");
  }

  @Override
  public Engine engine(String name) {
    return new Engine(name, "1", 0, 17, Path.of("/engines", name));
  }

  @Override
  public String yarnTag() {
    return "tag";
  }

  @Override
  public void onKill(Command command) {
    throw new AssertionError("The runner cancels its own query.");
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public Optional<TaskPlace> place() {
    return Optional.empty();
  }

  @Override
  public void plan(Plan plan) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Path mailbox() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void allowReading(Path path) {}

  @Override
  public void allowWriting(Path folder) {}

  @Override
  public InputStream open(Path file) throws IOException {
    return Files.newInputStream(file);
  }

  @Override
  public void onRefresh(Command command) {}

  @Override
  public Path delegationTokens(Set<TokenService> services) {
    return Path.of("/tokens");
  }

  @Override
  public Path runDirectory() {
    return workingDirectory();
  }

  @Override
  public Optional<ConnectionSettings> connection() {
    return Optional.empty();
  }

  @Override
  public void defer(Deferral deferral) {
    throw new UnsupportedOperationException();
  }
}
