package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.cli.context.CliContext;
import dev.headway.core.RefusedException;
import dev.headway.runtime.ErrorText;
import dev.headway.runtime.Release;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line and runs its command. An interrupt of the thread means Ctrl-C. */
public final class Cli {
  private final CliContext context;
  private final String[] arguments;
  private final SecretArguments secrets;

  public Cli(CliContext context, List<String> arguments) {
    this.context = context;
    this.arguments = arguments.toArray(String[]::new);
    this.secrets = new SecretArguments(arguments);
  }

  /**
   * Runs the command on the process's standard streams, in UTF-8 whatever the locale. Returns the
   * exit code.
   */
  public int execute() {
    return execute(
        new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
        new PrintWriter(new FileOutputStream(FileDescriptor.err), false, UTF_8));
  }

  /** Runs the command on the given streams, and returns the exit code. */
  public int execute(PrintWriter out, PrintWriter errors) {
    CommandLine commandLine = new CommandLine(new HeadwayCommand(context));
    CommandTable.neededFor(arguments.length == 0 ? "" : arguments[0])
        .forEach(commandLine::addSubcommand);
    commandLine
        .setOut(out)
        .setErr(errors)
        .setExpandAtFiles(false)
        .setExecutionStrategy(
            parsed -> {
              SecretArguments.refuseMisplaced(parsed);
              // With --help, picocli would ignore a mistyped command and show the general help.
              if (!parsed.unmatched().isEmpty()) {
                throw new UnmatchedArgumentException(commandLine, parsed.unmatched());
              }
              return new CommandLine.RunLast().execute(parsed);
            })
        .setParameterExceptionHandler((usageError, unused) -> explainUsageError(usageError))
        .setExecutionExceptionHandler(
            (failure, command, unused) -> explainFailure(failure, command));
    commandLine.getCommandSpec().version("Headway " + Release.version());
    try {
      return commandLine.execute(arguments);
    } finally {
      out.flush();
      errors.flush();
    }
  }

  private int explainUsageError(ParameterException usageError) {
    PrintWriter errors = usageError.getCommandLine().getErr();
    List<String> unmatched =
        usageError instanceof UnmatchedArgumentException stray ? stray.getUnmatched() : List.of();
    errors.println(
        "headway: " + secrets.hideIn(String.valueOf(usageError.getMessage()), unmatched));
    boolean hasSuggestion = UnmatchedArgumentException.printSuggestions(usageError, errors);
    CommandLine command = usageError.getCommandLine();
    if (!unmatched.isEmpty() && !command.getSubcommands().isEmpty()) {
      boolean isOption = unmatched.get(0).startsWith("-");
      if (isOption && command.getParent() == null) {
        errors.println("A command's options go after its name.");
      } else if (!isOption && !hasSuggestion && command.getParent() != null) {
        errors.println(
            "Its commands are " + String.join(", ", command.getSubcommands().keySet()) + ".");
      }
    }
    errors.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  private int explainFailure(Exception failure, CommandLine command) {
    if (!(failure instanceof InterruptedException) && !Thread.currentThread().isInterrupted()) {
      command.getErr().println("headway: " + secrets.hideIn(ErrorText.describe(failure)));
    }
    boolean isBadInput =
        failure instanceof RefusedException refusal
            && (refusal.kind() == RefusedException.Kind.INVALID
                || refusal.kind() == RefusedException.Kind.NOT_FOUND);
    return isBadInput ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }
}
