package dev.headway.cli.local;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/**
 * The project and the flow that a local command works on. This is a subclass, because picocli
 * refuses a mixin whose first positional parameter is not the command's first.
 */
public final class ProjectFlowOptions extends ProjectOptions {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FLOW",
      description = "It can be left out if there is only one.")
  public @Nullable String flow;
}
