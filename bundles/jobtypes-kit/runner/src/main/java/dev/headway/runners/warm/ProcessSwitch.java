package dev.headway.runners.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Gives this process another job's working directory and variables. Java keeps copies of both from
 * its start, in the packages that {@code JobJvm} opens for this purpose.
 */
final class ProcessSwitch {
  /**
   * The variables that the worker leaves out of {@code HEADWAY_WARM_KEY}. Jobs that share a JVM
   * agree in all others.
   */
  private static final Pattern OF_ONE_JOB =
      Pattern.compile(
          "^(?:JOB_(?:NAME|(?:OUTPUT_)?PROP_FILE)|HEADWAY_(?:(?:LOGICAL|INTERVAL)_[A-Z]+|ITEM)|KRB5CCNAME|PWD)=");

  private ProcessSwitch() {}

  static void enter(Libc libc, String directory) throws IOException, ReflectiveOperationException {
    libc.changeDirectory(directory);
    String real = Files.readSymbolicLink(Paths.get("/proc/self/cwd")).toString();
    System.setProperty("user.dir", real);
    for (Field files : File.class.getDeclaredFields()) {
      if (files.getType().getName().equals("java.io.FileSystem")) {
        files.setAccessible(true);
        field("java.io.UnixFileSystem", "userDir").set(files.get(null), real);
      }
    }
    field("sun.nio.fs.UnixFileSystem", "defaultDirectory")
        .set(FileSystems.getDefault(), real.getBytes(UTF_8));
    // A job whose relative paths led to an earlier run's files would give wrong results.
    if (!new File("").getAbsolutePath().equals(real)
        || !Paths.get("").toAbsolutePath().toString().equals(real)) {
      throw new IOException("This Java does not follow a change of the working directory.");
    }
  }

  /**
   * Reads the variables that differ between jobs from a copy of an environment, and deletes that.
   */
  static Map<String, String> takeVariables(Path file) throws IOException {
    String environment = new String(Files.readAllBytes(file), UTF_8);
    Files.delete(file);
    return Arrays.stream(environment.split("\0", -1))
        .filter(OF_ONE_JOB.asPredicate())
        .map(variable -> variable.split("=", 2))
        .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
  }

  static void replaceVariables(Libc libc, Map<String, String> previous, Map<String, String> next)
      throws IOException, ReflectiveOperationException {
    @SuppressWarnings("unchecked") // It is the map behind the view that getenv returns.
    Map<String, String> copy =
        (Map<String, String>)
            field("java.util.Collections$UnmodifiableMap", "m").get(System.getenv());
    for (String name : previous.keySet()) {
      libc.unsetVariable(name);
      copy.remove(name);
    }
    for (Map.Entry<String, String> variable : next.entrySet()) {
      libc.setVariable(variable.getKey(), variable.getValue());
      copy.put(variable.getKey(), variable.getValue());
    }
  }

  private static Field field(String type, String name) throws ReflectiveOperationException {
    Field field = Class.forName(type).getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
