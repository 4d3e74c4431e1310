package dev.headway.testing.server;

import java.nio.file.Path;

/** Gives tests one {@link InProcessServer} to share. */
public final class SharedInProcessServer extends SharedServerResolver {
  public SharedInProcessServer() {
    super(InProcessServer.class);
  }

  @Override
  protected TestServer start(Path folder, String... settings) throws Exception {
    return new InProcessServer(folder, settings);
  }
}
