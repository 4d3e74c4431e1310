package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.cli.client.ClientCommands;
import dev.headway.cli.host.Faults;
import dev.headway.cli.host.Framework;
import dev.headway.core.RefusedException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * What a launcher calls on its main thread: Headway's own, or bnd's in an IDE. An interrupt of that
 * thread means Ctrl-C, and the result is the exit code.
 */
@Component(service = Callable.class, property = "main.thread=true")
public final class Main implements Callable<Integer> {
  private static final String ARGUMENTS = "launcher.arguments";

  private final Framework framework;
  private final String[] arguments;
  private final SecretArguments secrets;

  @Activate
  public Main(
      BundleContext context,
      @Reference ServiceComponentRuntime components,
      @Reference(service = Object.class, target = "(" + ARGUMENTS + "=*)")
          Map<String, Object> launcher) {
    this.framework = new Framework(context, components);
    this.arguments = (String[]) requireNonNull(launcher.get(ARGUMENTS));
    this.secrets = new SecretArguments(List.of(arguments));
  }

  @Override
  public Integer call() {
    CommandLine commandLine =
        commands()
            .setOut(writer(FileDescriptor.out))
            .setErr(writer(FileDescriptor.err))
            .setExpandAtFiles(false)
            .setExecutionStrategy(
                parsed -> {
                  SecretArguments.refuseMisplaced(parsed);
                  return new CommandLine.RunLast().execute(parsed);
                })
            .setParameterExceptionHandler((misuse, unused) -> explainMisuse(misuse))
            .setExecutionExceptionHandler(
                (failure, command, unused) -> explainFailure(failure, command));
    commandLine.getCommandSpec().version("Headway " + framework.version());
    try {
      return commandLine.execute(arguments);
    } finally {
      commandLine.getOut().flush();
      commandLine.getErr().flush();
    }
  }

  private CommandLine commands() {
    CommandLine commands =
        new CommandLine(new HeadwayCommand())
            .addSubcommand(new RunCommand(framework))
            .addSubcommand(new ValidateCommand(framework))
            .addSubcommand(new ServerCommand(framework))
            .addSubcommand(new WorkerCommand(framework))
            .addSubcommand(new JobTypesCommand(framework))
            .addSubcommand(new EnginesCommand(framework));
    // Reading their annotations takes time that a local run need not spend.
    if (arguments.length == 0 || !commands.getSubcommands().containsKey(arguments[0])) {
      commands
          .addSubcommand(new BackupCommand(framework))
          .addSubcommand(new BackupCommand.Restore(framework));
      ClientCommands.all(framework).forEach(commands::addSubcommand);
      commands.addSubcommand(new CompletionCommand());
    }
    return commands.addSubcommand(new CommandLine.HelpCommand());
  }

  /** In UTF-8 whatever the locale. */
  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
  }

  private int explainMisuse(ParameterException misuse) {
    PrintWriter errors = misuse.getCommandLine().getErr();
    List<String> unmatched =
        misuse instanceof UnmatchedArgumentException stray ? stray.getUnmatched() : List.of();
    errors.println("headway: " + secrets.hideIn(String.valueOf(misuse.getMessage()), unmatched));
    UnmatchedArgumentException.printSuggestions(misuse, errors);
    errors.println(
        "See '" + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  private int explainFailure(Exception failure, CommandLine command) {
    if (!(failure instanceof InterruptedException) && !Thread.currentThread().isInterrupted()) {
      command.getErr().println("headway: " + Faults.describe(secrets.hideIn(failure.toString())));
    }
    boolean isBadInput =
        failure instanceof RefusedException refusal
            && (refusal.kind() == RefusedException.Kind.INVALID
                || refusal.kind() == RefusedException.Kind.NOT_FOUND);
    return isBadInput ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }
}
