package dev.headway.cli;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.context.CliContext;
import dev.headway.runtime.OsgiFramework;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/**
 * Runs the command line inside Felix, and returns the exit code. The launcher, which is Headway's
 * own or bnd's in an IDE, calls it on the main thread.
 */
@Component(service = Callable.class, property = "main.thread=true")
public final class FrameworkEntryPoint implements Callable<Integer> {
  private static final String ARGUMENTS = "launcher.arguments";

  private final Cli cli;

  @Activate
  public FrameworkEntryPoint(
      BundleContext context,
      @Reference ServiceComponentRuntime components,
      @Reference(service = Object.class, target = "(" + ARGUMENTS + "=*)")
          Map<String, Object> launcher) {
    cli =
        new Cli(
            CliContext.ofProcess(Optional.of(new OsgiFramework(context, components))),
            List.of((String[]) requireNonNull(launcher.get(ARGUMENTS))));
  }

  @Override
  public Integer call() {
    return cli.execute();
  }
}
