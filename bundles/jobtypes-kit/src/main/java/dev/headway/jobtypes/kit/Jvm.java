package dev.headway.jobtypes.kit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.CommandContext;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * Builds the parts of a JVM's command line from the job properties that Azkaban's Java types share.
 */
public final class Jvm {
  /** The properties of a job whose JVM runs none of the project's classes. */
  public static final List<PropertyDescription> TUNING =
      List.of(
          PropertyDescription.optional("jvm.args", "Options for the JVM."),
          PropertyDescription.optional("Xmx", "The maximum heap size. Default: 256m"));

  public static final List<PropertyDescription> PROPERTIES =
      List.of(
          PropertyDescription.optional(
              "classpath",
              "Jars and folders, with commas between them. dir/* means the jars in dir."),
          PropertyDescription.optional(
              "global.classpaths", "More class path entries, placed first."),
          PropertyDescription.optional("jvm.args", "Options for the JVM."),
          PropertyDescription.optional("global.jvm.args", "More options, placed first."),
          PropertyDescription.optional("Xms", "The initial heap size, such as 64m."),
          PropertyDescription.optional("Xmx", "The maximum heap size, such as 1g."));

  /** The default heap sizes, which are the same as Azkaban's. */
  public static final String DEFAULT_XMS = "64M";

  public static final String DEFAULT_XMX = "256M";

  static final String RUNNERS_JAR = "/runners.jar";

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,9})(?:([kmg])b?)?");

  private Jvm() {}

  public static String program(TaskContext task) throws InvalidJobException {
    return PropertyValues.isTrue(task.property("job.run.on.java11"))
        ? task.setting("java11.binary.path").orElse("java11")
        : task.javaHome().resolve("bin/java").toString();
  }

  /**
   * Returns the environment variables to add for a JVM. In the C locale, which is usual under cron,
   * a JVM cannot open a file whose path is not ASCII, so that locale is replaced by C.UTF-8.
   */
  public static Map<String, String> environment(TaskContext task) {
    String locale =
        task.variable("LC_ALL")
            .or(() -> task.variable("LC_CTYPE"))
            .or(() -> task.variable("LANG"))
            .orElse("C");
    return List.of("C", "POSIX").contains(locale) ? Map.of("LC_ALL", "C.UTF-8") : Map.of();
  }

  /** Returns the variable from which a pinned engine's scripts take its class-data archive. */
  public static Map<String, String> archiveVariable(TaskContext task, Engine engine)
      throws InvalidJobException, IOException {
    return task.classArchive(engine)
        .map(archive -> Map.of("HEADWAY_CLASS_ARCHIVE", archive.toString()))
        .orElse(Map.of());
  }

  /**
   * Returns the JVM options of the job and the site. The default heap sizes apply if the job sets
   * none.
   */
  public static List<String> options(TaskContext task, String defaultXms, String defaultXmx)
      throws InvalidJobException {
    List<String> options = new ArrayList<>(PropertyValues.words(task.property("global.jvm.args")));
    options.add("-Dazkaban.flowid=" + task.property("azkaban.flow.flowid").orElse(""));
    options.add("-Dazkaban.execid=" + task.property("azkaban.flow.execid").orElse(""));
    options.add("-Dazkaban.jobid=" + task.jobName());
    options.addAll(PropertyValues.words(task.property("jvm.args")));
    options.addAll(PropertyValues.words(task.setting("azkaban.jobs.java.opts")));
    options.add("-Xms" + heap(task, "Xms").orElse(defaultXms));
    options.add("-Xmx" + heap(task, "Xmx").orElse(defaultXmx));
    return options;
  }

  /**
   * Prepares JVM options for an environment variable that Hadoop's or Pig's script splits at
   * spaces. An option that contains a space is rejected.
   */
  public static List<String> forEnvironmentVariable(List<String> options)
      throws InvalidJobException {
    List<String> words = new ArrayList<>();
    for (String option : options) {
      // Headway itself adds the names of the flow and the job, as labels, so their spaces are
      // replaced instead of rejected.
      if (option.contains(" ") && !option.matches("-Dazkaban\\.(?:flowid|jobid)=.*")) {
        throw new InvalidJobException(
            "The JVM option %s has a space in it, which the engine's script cannot pass on."
                .formatted(option.split("[= ]", 2)[0]));
      }
      words.add(option.replace(' ', '_'));
    }
    return words;
  }

  /**
   * Returns the job's heap size, after checking it against the site's limit. The check at upload
   * cannot cover a size that is known only after substitution.
   */
  private static Optional<String> heap(TaskContext task, String key) throws InvalidJobException {
    Optional<String> given = task.property(key);
    if (given.isEmpty()) {
      return given;
    }
    Matcher size = SIZE.matcher(given.get());
    if (!size.matches()) {
      throw new InvalidJobException(
          "'%s' is '%s', which is not a size. Write a whole number with k, m or g, such as 512m."
              .formatted(key, given.get()));
    }
    String unit = requireNonNullElse(size.group(2), "").toLowerCase(Locale.ROOT);
    int shift = unit.isEmpty() ? 0 : 10 * ("kmg".indexOf(unit) + 1);
    long limit = heapLimit(task, "job.max." + key);
    if (Long.parseLong(size.group(1)) << shift > limit) {
      throw new InvalidJobException(
          "'%s' is '%s', which is above the limit of %s. Lower it."
              .formatted(key, given.get(), Settings.formatSize(limit)));
    }
    return Optional.of(size.group(1) + unit);
  }

  /**
   * Returns the job's class path as absolute paths. The default is the jars in the job's working
   * directory.
   */
  public static List<String> classPath(TaskContext task) throws InvalidJobException, IOException {
    Path directory = task.workingDirectory();
    List<String> entries = new ArrayList<>(entries(task.property("global.classpaths"), directory));
    List<String> own = entries(task.property("classpath"), directory);
    entries.addAll(
        own.isEmpty()
            ? PropertyValues.jarsIn(directory).stream().map(Path::toString).toList()
            : own);
    for (String entry : entries) {
      checkSpelling(entry, entries, directory);
    }
    return entries;
  }

  /**
   * Rejects a missing class path entry whose name is close to that of an existing file. Java
   * ignores a missing entry, so the program would silently run without the configuration or the
   * patch in it. A missing entry that resembles nothing in the project is assumed to be obsolete
   * and harmless.
   */
  private static void checkSpelling(String entry, List<String> entries, Path directory)
      throws InvalidJobException {
    File missing = new File(entry.replaceFirst("/\\*$", ""));
    String[] siblings =
        missing.exists() || !entry.startsWith(directory + "/")
            ? null
            : missing.getParentFile().list();
    if (siblings == null) {
      return;
    }
    String folder = missing.getParent() + "/";
    List<String> unlisted =
        Arrays.stream(siblings)
            .filter(
                name -> !entries.contains(folder + name) && !entries.contains(folder + name + "/*"))
            .filter(
                name ->
                    name.endsWith(".jar")
                        ? !entries.contains(folder + "*")
                        : new File(folder, name).isDirectory())
            .toList();
    Optional<String> meant =
        unlisted.stream().filter(name -> isSimilar(missing.getName(), name)).sorted().findFirst();
    if (meant.isPresent()) {
      throw new InvalidJobException(
          "%s is on the classpath, but does not exist. Did you mean %s? If not, take it off the classpath."
              .formatted(directory.relativize(missing.toPath()), meant.get()));
    }
  }

  private static boolean isSimilar(String written, String name) {
    String stem = written.replaceFirst("\\.jar$", "");
    return new DamerauLevenshteinDistance(Math.min(2, (stem.length() + 1) / 4))
            .apply(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
        >= 0;
  }

  /**
   * Returns the class path entries that the site configures for the job's type, and lets the job
   * read them.
   */
  public static List<String> siteClassPath(TaskContext task) {
    Path plugin = task.setting("plugin.dir").map(Path::of).orElse(task.home());
    List<String> entries =
        Stream.of("jobtype.classpath", "jobtype.global.classpath")
            .flatMap(key -> entries(task.setting(key), plugin).stream())
            .toList();
    entries.forEach(entry -> task.allowReading(Path.of(entry.replaceFirst("/\\*$", ""))));
    return entries;
  }

  private static List<String> entries(Optional<String> list, Path directory) {
    return PropertyValues.items(list.map(text -> text.replace(':', ',').replace('\0', ' ')))
        .stream()
        .map(entry -> directory.resolve(entry).normalize().toString())
        .toList();
  }

  /**
   * Copies a resource of this bundle to the attempt's scratch directory, where it remains available
   * even if the bundle is replaced.
   */
  public static Path extract(CommandContext task, String resource) throws IOException {
    return extract(resource, task.scratchDirectory());
  }

  static Path extract(String resource, Path folder) throws IOException {
    Path file = folder.resolve(resource.substring(resource.lastIndexOf('/') + 1));
    try (InputStream in = requireNonNull(Jvm.class.getResourceAsStream(resource), resource)) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
    }
    return file;
  }

  /**
   * Extracts the jar that has the runners' main classes and the classes with Azkaban's names, and
   * returns its path.
   */
  public static Path runnersJar(CommandContext task) throws IOException {
    return extract(task, RUNNERS_JAR);
  }

  /**
   * Returns the command line that starts a main class of the runners' jar, such as {@code
   * spark.MasterCheck}.
   */
  public static List<String> runnerCommand(
      TaskContext task, String mainClass, List<String> arguments)
      throws InvalidJobException, IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                task.javaHome().resolve("bin/java").toString(),
                "-Xmx" + DEFAULT_XMX,
                "-XX:+UseSerialGC",
                "-cp",
                runnersJar(task).toString(),
                "dev.headway.runners." + mainClass));
    command.addAll(arguments);
    return command;
  }

  /** Returns the command line of a runner that reads a request file, without that argument. */
  public static List<String> requestRunner(
      JobJvm jvm, Path java, List<String> options, List<String> libraries, String mainClass)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                java.resolve("bin/java").toString(),
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + jvm.createDirectory("tmp")));
    // The JVM refuses to start with two collectors.
    if (options.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
      command.add("-XX:+UseSerialGC");
    }
    command.addAll(jvm.options());
    command.addAll(options);
    List<String> classPath = new ArrayList<>(List.of(jvm.runnersJar().toString()));
    classPath.addAll(libraries);
    command.addAll(List.of("-cp", String.join(":", classPath), "dev.headway.runners." + mainClass));
    return command;
  }

  /**
   * Returns a heap limit in bytes. The worker passes the server's limit to every type as a setting,
   * unless the site has set another for the type.
   */
  private static long heapLimit(TaskContext task, String setting) throws InvalidJobException {
    String limit = task.setting(setting).orElse("");
    return Settings.parseSize(limit)
        .orElseThrow(
            () ->
                new InvalidJobException(
                    "The site's setting %s must be a size such as 2G, not '%s'."
                        .formatted(setting, limit)));
  }
}
