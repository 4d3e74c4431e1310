package dev.headway.cli.context;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base class of the commands, with access to the {@link CliContext} and the output streams. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public abstract class ContextCommand implements Callable<Integer> {
  @Spec protected CommandSpec spec;

  protected final CliContext context() {
    return ((Root) spec.root().userObject()).context();
  }

  /** The top-level command, which holds the context for all its subcommands. */
  public interface Root {
    CliContext context();
  }

  public final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  public final PrintWriter errors() {
    return spec.commandLine().getErr();
  }
}
