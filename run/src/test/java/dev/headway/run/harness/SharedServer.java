package dev.headway.run.harness;

import dev.headway.testing.server.Client;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a test a {@link Server} or its {@link Client}: the same one for all that do not stop it.
 */
public final class SharedServer implements ParameterResolver {
  private record Running(Server server, Path folder) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      server.close();
      PathUtils.deleteDirectory(folder);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return List.of(Server.class, Client.class).contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Server server =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Running.class, key -> start(), Running.class)
            .server();
    try {
      return parameter.getParameter().getType() == Server.class ? server : server.client();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static Running start() {
    try {
      Path folder = Files.createTempDirectory("headway-test-");
      return new Running(new Server(folder).withSettings("headway.kill.grace=1s").start(), folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
