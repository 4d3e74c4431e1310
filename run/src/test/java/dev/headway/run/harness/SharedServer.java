package dev.headway.run.harness;

import dev.headway.testing.server.SharedServerResolver;
import dev.headway.testing.server.TestServer;
import java.io.IOException;
import java.nio.file.Path;

/** Gives tests one {@link Server} to share. */
public final class SharedServer extends SharedServerResolver {
  public SharedServer() {
    super(Server.class);
  }

  @Override
  protected TestServer start(Path folder, String... settings) throws IOException {
    return new Server(folder).withSettings(settings).start();
  }
}
