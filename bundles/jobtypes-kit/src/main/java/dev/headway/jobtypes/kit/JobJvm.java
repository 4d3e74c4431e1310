package dev.headway.jobtypes.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.CommandContext;
import dev.headway.core.jobtype.TaskContext;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The JVM that runs a job's request file: either a new one, or a warm one that runs jobs one after
 * another. A job type builds the command line of a new JVM in both cases, and gets the files that
 * the JVM needs from this class, because a warm JVM outlives the attempt's scratch directory. Two
 * jobs share a warm JVM only if their commands and those files are the same.
 */
public final class JobJvm {
  /** A warm JVM changes the copies of its working directory and variables in these packages. */
  private static final List<String> OPENED_PACKAGES = List.of("java.io", "java.util", "sun.nio.fs");

  /** The system properties that name the job, which a warm JVM sets for each job. */
  private static final Pattern LABEL =
      Pattern.compile("(?s)-D(azkaban\\.(?:flowid|execid|jobid))=(.*)");

  private static final Pattern OPTIONS_KEY =
      Pattern.compile(
          "(?:jvm\\.args|driver-java-options|extraJavaOptions)$|^env\\..*_OPT(?:ION)?S$");

  private final CommandContext context;

  /** Where the job type writes the JVM's files. */
  private final Path files;

  /** Where the JVM finds them. The job type must not write there, because other jobs can. */
  private final Path folder;

  private final List<String> dependencies = new ArrayList<>();

  private JobJvm(CommandContext context, Path files, Path folder) {
    this.context = context;
    this.files = files;
    this.folder = folder;
  }

  /** Returns a JVM that runs only this job. */
  public static JobJvm cold(CommandContext context) throws IOException {
    return new JobJvm(context, context.scratchDirectory(), context.scratchDirectory());
  }

  /** Returns a warm JVM, unless the job or the worker rules that out. */
  public static JobJvm warmIfAllowed(TaskContext task) throws IOException {
    Optional<Path> pool = task.warmDirectory();
    if (pool.isEmpty()) {
      return cold(task);
    }
    JobJvm jvm =
        new JobJvm(
            task,
            Files.createDirectories(task.scratchDirectory().resolve("jvm")),
            pool.get().resolve(UUID.randomUUID().toString()));
    // An option can name a file of the project, such as an agent or a key store, which a JVM reads
    // once.
    if (task.properties().keySet().stream().anyMatch(OPTIONS_KEY.asPredicate())) {
      jvm.dependOn(Map.of("version", task.property("azkaban.flow.projectversion").orElse("")));
    }
    return jvm;
  }

  public boolean isWarm() {
    return !files.equals(folder);
  }

  /** Keeps the JVM from serving a job that passes other values here. */
  public void dependOn(Map<String, String> values) {
    new TreeMap<>(values).forEach((key, value) -> dependencies.addAll(List.of(key, value)));
  }

  /**
   * Keeps the JVM from serving a job after one of these files, or a file in one of these folders,
   * has changed.
   */
  public void dependOnFiles(Stream<Path> paths) {
    paths
        .map(Path::toFile)
        .flatMap(file -> Stream.of(requireNonNullElse(file.listFiles(), new File[] {file})))
        .sorted()
        .forEach(file -> dependencies.add(file + " " + file.lastModified()));
  }

  /** Returns the options that a warm JVM needs in order to follow its jobs' working directories. */
  public List<String> options() {
    return isWarm()
        ? OPENED_PACKAGES.stream()
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
            .toList()
        : List.of();
  }

  /** Gives the JVM a resource of this bundle, and returns the path at which it finds it. */
  public Path extract(String resource) throws IOException {
    return folder.resolve(Jvm.extract(resource, files).getFileName());
  }

  public Path runnersJar() throws IOException {
    return extract(Jvm.RUNNERS_JAR);
  }

  public Path write(String name, String text) throws IOException {
    Path file = files.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return folder.resolve(name);
  }

  public Path createDirectory(String name) throws IOException {
    Files.createDirectories(files.resolve(name));
    return folder.resolve(name);
  }

  /**
   * Returns the command that runs a request in the job's working directory.
   *
   * @param start the command that starts the JVM, whose main method is {@code WarmJvm.main}. It
   *     lacks the arguments of that method
   */
  public Command command(Command start, Path request, Path workingDirectory) throws IOException {
    return command(start, request, Map.of("directory", workingDirectory.toString()));
  }

  /** Returns the command for a JVM whose working directory and variables stay as they start. */
  public Command command(Command start, Path request) throws IOException {
    return command(start, request, Map.of());
  }

  private Command command(Command start, Path request, Map<String, String> more)
      throws IOException {
    if (!isWarm()) {
      List<String> arguments = new ArrayList<>(start.arguments());
      arguments.add(request.toString());
      return new Command(arguments, start.environment(), start.display());
    }
    Properties job = new Properties();
    job.putAll(more);
    job.put("request", request.toString());
    List<String> java = new ArrayList<>();
    for (String argument : start.arguments()) {
      Matcher label = LABEL.matcher(argument);
      if (label.matches()) {
        job.put("property." + label.group(1), label.group(2));
      } else {
        java.add(argument);
      }
    }
    java.addAll(List.of("--serve", folder.toString()));
    extract("warm-session.sh");
    Path jobFile = context.scratchDirectory().resolve("job.properties");
    try (OutputStream out = Files.newOutputStream(jobFile)) {
      job.store(out, null);
    }
    List<String> client =
        new ArrayList<>(
            List.of(
                "sh",
                Jvm.extract(context, "warm-client.sh").toString(),
                folder.toString(),
                key(java, start.environment()),
                files.toString(),
                jobFile.toString()));
    client.addAll(java);
    return new Command(client, start.environment(), start.display());
  }

  /** Returns a hash of all that makes the JVM what it is, apart from the name of its folder. */
  private String key(List<String> arguments, Map<String, String> environment) throws IOException {
    List<String> parts = new ArrayList<>(arguments);
    parts.addAll(dependencies);
    new TreeMap<>(environment).forEach((name, value) -> parts.add(name + "=" + value));
    try (Stream<Path> all = Files.walk(files)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        parts.add(files.relativize(file) + "=" + Files.readString(file, ISO_8859_1));
      }
    }
    String text = String.join("\0", parts).replace(String.valueOf(folder.getFileName()), "");
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
