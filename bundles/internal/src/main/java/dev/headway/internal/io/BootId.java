package dev.headway.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The present boot of this machine. */
public final class BootId {
  private BootId() {}

  /** It differs after the machine has restarted. Only Linux has one. */
  public static Optional<String> id() {
    // By a stream, since a channel is closed if the thread has been interrupted.
    try (InputStream in = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
      return Optional.of(new String(in.readAllBytes(), UTF_8).strip());
    } catch (IOException absent) {
      return Optional.empty();
    }
  }
}
