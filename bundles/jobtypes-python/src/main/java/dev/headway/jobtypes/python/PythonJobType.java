package dev.headway.jobtypes.python;

import static dev.headway.core.jobtype.PropertyDescription.optional;
import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.jobtypes.kit.CommandLine;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import dev.headway.jobtypes.kit.PropertyValues;
import dev.headway.jobtypes.kit.StockJobType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/**
 * The type {@code python}. Installing a package runs the package's code, so the environment is
 * built by a launcher inside the job, and not by the worker.
 */
@Component(
    immediate = true,
    service = {JobType.class, ProjectValidator.class})
public final class PythonJobType extends StockJobType {
  private static final String ARGS = "args";
  private static final List<String> LAUNCHER_FILES =
      List.of(
          "__main__.py",
          "environments.py",
          "installers.py",
          "interpreters.py",
          "joblog.py",
          "launch.py",
          "requirement_files.py",
          "run_main.py");

  public PythonJobType() {
    super(
        new JobTypeDescription(
            "python",
            "Runs Python code, in an environment of its own if it has requirements.",
            List.of(
                new PropertyDescription(
                    PythonSource.SCRIPT, "The code. Pass values to it with env.NAME.", false, true),
                optional(PythonSource.FILE, "The file to run, instead of a script."),
                optional(ARGS, "The arguments, split like a command."),
                optional(
                    RequirementKeys.LINES,
                    "The packages to install, one on each line, as in requirements.txt."),
                optional(RequirementKeys.FILE, "A requirements file to install."),
                optional(RequirementKeys.INSTALLER, "uv or pip. Default: uv if the PATH has it"),
                optional(Interpreter.KEY, "The interpreter's name or path. Default: python3"))));
  }

  @Override
  public List<Command> commands(TaskContext task) throws InvalidJobException, IOException {
    PythonSource source = PythonSource.of(task);
    List<String> args = PropertyValues.words(task.property(ARGS));
    CommandLine.split(task.property(ARGS).orElse("")).operatorWarning(ARGS).ifPresent(task::warn);
    String python = Interpreter.of(task);
    // With -E and -s the launcher imports nothing from the project or from the account's user site.
    List<String> arguments =
        new ArrayList<>(
            List.of(
                python,
                "-EsB",
                copyLauncher(task).toString(),
                "--run-directory=" + task.runDirectory(),
                "--source=" + source.key()));
    source.metadata().requiresPython().ifPresent(it -> arguments.add("--requires-python=" + it));
    if (task.property(Interpreter.KEY).isEmpty()) {
      arguments.add("--search-path");
    }
    arguments.addAll(RequirementKeys.launcherOptions(task, source.metadata()));
    arguments.add(source.file().toString());
    arguments.addAll(args);
    return List.of(new Command(arguments, Map.of(), display(task, python, args)));
  }

  private static String display(TaskContext task, String python, List<String> args) {
    List<String> words = new ArrayList<>(List.of(python));
    words.add(task.property(PythonSource.FILE).orElse(PythonSource.SCRIPT));
    words.addAll(args);
    return Command.of(words, Map.of()).display()
        + task.property(PythonSource.SCRIPT).map(script -> "\n" + script).orElse("");
  }

  private static Path copyLauncher(TaskContext task) throws IOException {
    Path folder = Files.createDirectories(task.scratchDirectory().resolve("launcher"));
    for (String name : LAUNCHER_FILES) {
      try (InputStream in =
          requireNonNull(PythonJobType.class.getResourceAsStream("launcher/" + name), name)) {
        Files.copy(in, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return folder;
  }

  @Override
  protected Stream<Optional<Finding>> check(EffectiveJobProperties job, ProjectDefinition project) {
    return Stream.concat(
        Stream.of(
            job.checkOneOf(PythonSource.KEYS),
            job.checkAsWritten(PythonSource.SCRIPT, PythonSource::checkScript),
            job.checkValue(RequirementKeys.LINES, RequirementKeys::checkLines),
            job.checkValue(RequirementKeys.FILE, RequirementKeys::checkFile),
            job.checkValue(RequirementKeys.INSTALLER, RequirementKeys::checkInstaller)),
        job.find(PythonSource.SCRIPT).stream()
            .flatMap(script -> PropertyReferenceCheck.check(script, job))
            .map(Optional::of));
  }
}
