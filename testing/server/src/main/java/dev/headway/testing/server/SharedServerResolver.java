package dev.headway.testing.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives a test a server or its {@link Client}: the same one for all that do not stop it. */
public abstract class SharedServerResolver implements ParameterResolver {
  private record Running(TestServer server, Path folder) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      server.close();
      PathUtils.deleteDirectory(folder);
    }
  }

  private final Class<? extends TestServer> type;

  protected SharedServerResolver(Class<? extends TestServer> type) {
    this.type = type;
  }

  /** Starts a server in the folder. The settings are the lines of its settings file. */
  protected abstract TestServer start(Path folder, String... settings) throws Exception;

  @Override
  public final boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return List.of(type, Client.class).contains(parameter.getParameter().getType());
  }

  @Override
  public final Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    TestServer server =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(type, key -> startInNewFolder(), Running.class)
            .server();
    try {
      return parameter.getParameter().getType() == type ? server : server.client();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private Running startInNewFolder() {
    try {
      Path folder = Files.createTempDirectory("headway-test-");
      return new Running(start(folder, "headway.kill.grace=1s"), folder);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
