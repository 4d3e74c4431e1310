package dev.headway.jobtypes.kit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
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

/** The command line of a JVM, from the keys that Azkaban's Java types share. */
public final class Jvm {
  public static final List<PropertyDescription> PROPERTIES =
      List.of(
          PropertyDescription.optional(
              "classpath",
              "Jars and folders, with commas between them. dir/* means the jars in dir."),
          PropertyDescription.optional("global.classpaths", "More of them, placed first."),
          PropertyDescription.optional("jvm.args", "Options for the JVM."),
          PropertyDescription.optional("global.jvm.args", "More options, placed first."),
          PropertyDescription.optional("Xms", "The heap's first size, such as 64m."),
          PropertyDescription.optional("Xmx", "The heap's greatest size, such as 1g."));

  /** Azkaban's heap sizes. */
  public static final String DEFAULT_XMS = "64M";

  public static final String DEFAULT_XMX = "256M";

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,9})(?:([kmg])b?)?");

  private Jvm() {}

  public static String program(TaskContext task) throws InvalidJobException {
    return Values.isTrue(task.property("job.run.on.java11"))
        ? task.setting("java11.binary.path").orElse("java11")
        : task.javaHome().resolve("bin/java").toString();
  }

  /**
   * The variables for a JVM. In the C locale, as under cron, it could open no file whose path is
   * not ASCII.
   */
  public static Map<String, String> environment(TaskContext task) {
    String locale =
        task.variable("LC_ALL")
            .or(() -> task.variable("LC_CTYPE"))
            .or(() -> task.variable("LANG"))
            .orElse("C");
    return List.of("C", "POSIX").contains(locale) ? Map.of("LC_ALL", "C.UTF-8") : Map.of();
  }

  /** The job's and the site's options. Where the job gives no heap size, the defaults apply. */
  public static List<String> options(TaskContext task, String defaultXms, String defaultXmx)
      throws InvalidJobException {
    List<String> options = new ArrayList<>(Values.words(task.property("global.jvm.args")));
    options.add("-Dazkaban.flowid=" + task.property("azkaban.flow.flowid").orElse(""));
    options.add("-Dazkaban.execid=" + task.property("azkaban.flow.execid").orElse(""));
    options.add("-Dazkaban.jobid=" + task.jobName());
    options.addAll(Values.words(task.property("jvm.args")));
    options.addAll(Values.words(task.setting("azkaban.jobs.java.opts")));
    options.add("-Xms" + heap(task, "Xms").orElse(defaultXms));
    options.add("-Xmx" + heap(task, "Xmx").orElse(defaultXmx));
    return options;
  }

  /** For the scripts of Hadoop and Pig, which split the variable with a JVM's options at spaces. */
  public static List<String> forVariable(List<String> options) throws InvalidJobException {
    List<String> words = new ArrayList<>();
    for (String option : options) {
      // The names of the flow and the job are only labels, and are not the author's options.
      if (option.contains(" ") && !option.matches("-Dazkaban\\.(?:flowid|jobid)=.*")) {
        throw new InvalidJobException(
            "The JVM option %s has a space in it, which the engine's script cannot pass on."
                .formatted(option.split("[= ]", 2)[0]));
      }
      words.add(option.replace(' ', '_'));
    }
    return words;
  }

  /** An upload cannot check a size that is known only after substitution. */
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

  /** The job's own class path, as absolute paths. By default, the jars in its working directory. */
  public static List<String> classPath(TaskContext task) throws InvalidJobException, IOException {
    Path directory = task.workingDirectory();
    List<String> entries = new ArrayList<>(entries(task.property("global.classpaths"), directory));
    List<String> own = entries(task.property("classpath"), directory);
    entries.addAll(
        own.isEmpty() ? Values.jarsIn(directory).stream().map(Path::toString).toList() : own);
    for (String entry : entries) {
      checkSpelling(entry, entries, directory);
    }
    return entries;
  }

  /**
   * Java passes over a missing entry, and a program then runs without the settings or the patch in
   * it. One that resembles nothing in the project is only left over, and does no harm.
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

  /** What the site adds to the class path of the job's type. */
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
    return Values.items(list.map(text -> text.replace(':', ',').replace('\0', ' '))).stream()
        .map(entry -> directory.resolve(entry).normalize().toString())
        .toList();
  }

  /**
   * Copies a file of the bundle's to the attempt's scratch directory, where it stays even if the
   * bundle is replaced.
   */
  public static Path extract(TaskContext task, String resource) throws IOException {
    Path file = task.scratchDirectory().resolve(resource.substring(resource.lastIndexOf('/') + 1));
    try (InputStream in = requireNonNull(Jvm.class.getResourceAsStream(resource), resource)) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
    }
    return file;
  }

  /** The jar with Headway's own main classes, and those under Azkaban's names. */
  public static Path runners(TaskContext task) throws IOException {
    return extract(task, "/runners.jar");
  }

  /** Starts one of the small programs in that jar, such as {@code spark.MasterCheck}. */
  public static List<String> runner(TaskContext task, String mainClass, List<String> arguments)
      throws InvalidJobException, IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                task.javaHome().resolve("bin/java").toString(),
                "-Xmx" + DEFAULT_XMX,
                "-XX:+UseSerialGC",
                "-cp",
                runners(task).toString(),
                "dev.headway.runners." + mainClass));
    command.addAll(arguments);
    return command;
  }

  /**
   * The worker gives every type the server's limit, unless the site has set another for the type.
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
