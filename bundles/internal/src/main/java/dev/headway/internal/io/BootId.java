package dev.headway.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Identifies the current boot of this machine. */
public final class BootId {
  private BootId() {}

  /** Returns the kernel's boot id, which changes when the machine restarts. Only Linux has one. */
  public static Optional<String> id() {
    // Read with a stream, because a channel would be closed if the thread has been interrupted.
    try (InputStream in = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
      return Optional.of(new String(in.readAllBytes(), UTF_8).strip());
    } catch (IOException absent) {
      return Optional.empty();
    }
  }
}
