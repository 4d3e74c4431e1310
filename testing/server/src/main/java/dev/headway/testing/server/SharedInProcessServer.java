package dev.headway.testing.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.osgi.framework.BundleException;

/**
 * Gives a test an {@link InProcessServer} or its {@link Client}: the same one for all that do not
 * stop it.
 */
public final class SharedInProcessServer implements ParameterResolver {
  private record Running(InProcessServer server, Path folder) implements AutoCloseable {
    @Override
    public void close() throws IOException, BundleException {
      server.close();
      PathUtils.deleteDirectory(folder);
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return List.of(InProcessServer.class, Client.class)
        .contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    InProcessServer server =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Running.class, key -> start(), Running.class)
            .server();
    try {
      return parameter.getParameter().getType() == InProcessServer.class ? server : server.client();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static Running start() {
    try {
      Path folder = Files.createTempDirectory("headway-test-");
      return new Running(new InProcessServer(folder, "headway.kill.grace=1s"), folder);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
