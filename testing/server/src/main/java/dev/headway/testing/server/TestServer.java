package dev.headway.testing.server;

/** A server that a test has started, in the test's JVM or as a process. */
public interface TestServer extends AutoCloseable {
  /** Returns a client of Azkaban's API, logged in as admin. */
  Client client() throws Exception;

  @Override
  void close();
}
