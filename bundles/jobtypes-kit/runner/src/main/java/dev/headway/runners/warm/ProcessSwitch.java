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
import java.util.stream.Collectors;

/**
 * Gives this process another job's working directory and variables. Java keeps copies of both from
 * its start, in the packages that {@code JobJvm} opens for this purpose.
 */
final class ProcessSwitch {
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

  /** Reads variables that are written as {@code NAME=VALUE}, with a NUL after each. */
  static Map<String, String> readVariables(Path file) throws IOException {
    return Arrays.stream(new String(Files.readAllBytes(file), UTF_8).split("\0", -1))
        .filter(variable -> !variable.isEmpty())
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
