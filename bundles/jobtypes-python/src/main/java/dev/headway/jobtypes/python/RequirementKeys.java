package dev.headway.jobtypes.python;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The properties that give a job an environment of its own. */
final class RequirementKeys {
  static final String LINES = "requirements";
  static final String FILE = "requirements.file";
  static final String INSTALLER = "installer";

  private static final Pattern FILE_NAME =
      Pattern.compile("(?im)^\\h*+((?!-)\\S+\\.(?:txt|in|lock|toml))\\h*$");

  /** A comma inside one requirement is in brackets, or has an operator after it. */
  private static final Pattern BETWEEN_PACKAGES = Pattern.compile(",\\h*+(?=\\w)(?![^\\[\\]]*+])");

  private static final Pattern ONLY_PACKAGES = Pattern.compile("\\h*+\\w[^#;@/]*+");

  private RequirementKeys() {}

  /** Returns the launcher's options for the environment, or none if the job has no requirements. */
  static List<String> launcherOptions(TaskContext task, InlineMetadata metadata)
      throws InvalidJobException, IOException {
    List<String> options = new ArrayList<>();
    List<String> lines = new ArrayList<>(metadata.dependencies());
    Optional<String> given = task.property(LINES);
    if (given.isPresent()) {
      checkLines(given.get());
      given.get().lines().flatMap(RequirementKeys::splitAtCommas).forEach(lines::add);
    }
    if (!lines.isEmpty()) {
      Path written = Files.write(task.scratchDirectory().resolve("requirements.txt"), lines);
      options.add("--requirements=" + written);
    }
    Optional<String> file = task.property(FILE);
    if (file.isPresent()) {
      checkFile(file.get());
      options.add("--requirements-file=" + file.get());
    }
    if (options.isEmpty()) {
      return options;
    }
    Optional<String> installer = task.property(INSTALLER);
    if (installer.isPresent()) {
      checkInstaller(installer.get());
      options.add("--installer=" + installer.get());
    }
    options.add("--cache=" + task.cacheDirectory());
    return options;
  }

  private static Stream<String> splitAtCommas(String line) {
    return ONLY_PACKAGES.matcher(line).matches()
        ? BETWEEN_PACKAGES.splitAsStream(line)
        : Stream.of(line);
  }

  /** Refuses the name of a file, which an installer would look for as a package in the index. */
  static void checkLines(String lines) throws InvalidJobException {
    Matcher name = FILE_NAME.matcher(lines);
    if (name.find()) {
      throw new InvalidJobException(
          "'requirements' lists packages, but %s is the name of a file. Use 'requirements.file'."
              .formatted(name.group(1)));
    }
  }

  static void checkFile(String name) throws InvalidJobException {
    if (name.matches("(.*/)?(.*\\.toml|setup\\.(py|cfg)|(uv|poetry|Pipfile)\\.lock|Pipfile)")) {
      throw new InvalidJobException(
          "'requirements.file' names %s, which is not in the format of requirements.txt. Export it to that format, or name the package's folder in 'requirements'."
              .formatted(name));
    }
  }

  static void checkInstaller(String name) throws InvalidJobException {
    if (!name.equals("uv") && !name.equals("pip")) {
      throw new InvalidJobException("'installer' is '%s'. It must be uv or pip.".formatted(name));
    }
  }
}
