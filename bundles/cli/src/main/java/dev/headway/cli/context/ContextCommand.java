package dev.headway.cli.context;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that can reach its context and its output. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public abstract class ContextCommand implements Callable<Integer> {
  @Spec protected CommandSpec spec;

  protected final CliContext context() {
    return ((Root) spec.root().userObject()).context();
  }

  /** The top command, which holds the context of all the others. */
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
