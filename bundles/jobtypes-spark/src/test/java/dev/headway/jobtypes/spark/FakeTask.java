package dev.headway.jobtypes.spark;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.jobtype.TaskPlace;
import dev.headway.core.jobtype.TokenService;
import dev.headway.core.task.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * A task context in one folder, with the project in {@code work} and the pinned engine in {@code
 * engine}.
 */
final class FakeTask implements TaskContext {
  final Map<String, String> settings = new HashMap<>();
  final Map<String, String> variables = new HashMap<>();
  final List<Command> onKill = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final List<String> engines = new ArrayList<>();
  boolean isTagged;

  private final Path folder;
  private final Map<String, String> properties = new HashMap<>();

  FakeTask(Path folder) {
    this.folder = folder;
  }

  /** Adds job properties, each given as {@code key=value}. */
  FakeTask with(String... lines) {
    for (String line : lines) {
      String[] parts = line.split("=", 2);
      properties.put(parts[0], parts[1]);
    }
    return this;
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Path writeProgram(String name) throws IOException {
    return Files.setPosixFilePermissions(
        write(name, ""), PosixFilePermissions.fromString("rwx------"));
  }

  Path writeJar(String name) throws IOException {
    Path file = write(name, "");
    new JarOutputStream(Files.newOutputStream(file), new Manifest()).close();
    return file;
  }

  /** Returns the {@code spark-submit} command for this task as a job of type {@code spark}. */
  Command submit() throws InvalidJobException, IOException {
    List<Command> commands = new SparkJobType().commands(this);
    return commands.get(commands.size() - 1);
  }

  @Override
  public String type() {
    return "spark";
  }

  @Override
  public String jobName() {
    return "report";
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public String required(String key) {
    return requireNonNull(properties.get(key));
  }

  @Override
  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public Optional<String> variable(String name) {
    return property("env." + name).or(() -> Optional.ofNullable(variables.get(name)));
  }

  @Override
  public Path workingDirectory() {
    return folder.resolve("work");
  }

  @Override
  public Path scratchDirectory() throws IOException {
    return Files.createDirectories(folder.resolve("scratch"));
  }

  @Override
  public Path home() {
    return folder;
  }

  @Override
  public Path javaHome() {
    return folder.resolve("java");
  }

  @Override
  public Engine engine(String name) {
    engines.add(name);
    return new Engine(name, "4.3.0", 0, 25, folder.resolve("engine"));
  }

  @Override
  public String yarnTag() {
    isTagged = true;
    return "headway:1";
  }

  @Override
  public void onKill(Command command) {
    onKill.add(command);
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
