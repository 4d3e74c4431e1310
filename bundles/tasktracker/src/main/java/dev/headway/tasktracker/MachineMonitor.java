package dev.headway.tasktracker;

import dev.headway.core.Settings;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.Resources;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.WorkerSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures the memory, disk space and load of the worker's machine. Only the heartbeat thread uses
 * this class.
 */
final class MachineMonitor {
  private static final long SAMPLE_NANOS = Duration.ofSeconds(1).toNanos();
  private static final long MEGABYTE = 1 << 20;

  private final File folder;
  private final Set<String> labels;
  private final long memory;
  private final long minFreeDisk;
  private final int port;
  private final int processors = Runtime.getRuntime().availableProcessors();

  private long nextSample = System.nanoTime();
  private long freeMemory;
  private long freeDisk;
  private double load;

  /** If the jobs run elsewhere, the machine's memory does not limit them. */
  MachineMonitor(Settings settings, Path folder, boolean jobsRunElsewhere) {
    this.folder = folder.toFile();
    this.labels = Resources.labelsIn(WorkerSettings.LABELS.from(settings).orElse(""));
    this.memory =
        WorkerSettings.MEMORY.from(settings).orElseGet(() -> jobsRunElsewhere ? -1 : totalMemory());
    this.minFreeDisk = DiskReserve.minimumFree(settings);
    this.port = ProcessSettings.STATUS_PORT.from(settings).orElse(-1);
  }

  /** Returns the machine's memory, or the limit of the container that this process is in. */
  private static long totalMemory() {
    long machine = readMeminfo("MemTotal");
    return lines("/sys/fs/cgroup/memory.max")
        .filter(limit -> limit.matches("\\d{1,18}"))
        .mapToLong(Long::parseLong)
        .reduce(machine, Math::min);
  }

  long memory() {
    return memory;
  }

  Resources resources(boolean isActive, Set<String> unknownActions, Confinement confinement) {
    String refusal = refusal(isActive, unknownActions);
    sample();
    return new Resources(
        labels, memory, freeMemory, processors, load, freeDisk, port, refusal, confinement);
  }

  /**
   * Returns why the worker accepts no work, as a phrase that follows the worker's name, or null if
   * it accepts work.
   */
  private @Nullable String refusal(boolean isActive, Set<String> unknownActions) {
    if (!isActive) {
      return "has been deactivated on its own port";
    }
    if (!unknownActions.isEmpty()) {
      return "must be upgraded, since it does not have the action "
          + String.join(", ", unknownActions);
    }
    return isShortOfDisk()
        ? "has less than " + Settings.formatSize(minFreeDisk) + " of disk free"
        : null;
  }

  boolean isShortOfDisk() {
    sample();
    return freeDisk < minFreeDisk;
  }

  /**
   * Measures at most once a second, because a chain of short jobs causes hundreds of heartbeats a
   * second.
   */
  private void sample() {
    if (System.nanoTime() - nextSample >= 0) {
      nextSample = System.nanoTime() + SAMPLE_NANOS;
      freeDisk = folder.getUsableSpace();
      freeMemory = readMeminfo("MemAvailable");
      load =
          lines("/proc/loadavg")
              .map(line -> Double.parseDouble(line.split(" ", 2)[0]))
              .findFirst()
              .orElse(-1.0);
    }
  }

  /**
   * Returns a value of /proc/meminfo in bytes, rounded down to whole megabytes. Java's own figure
   * for free memory is not used, because it excludes the caches that the kernel can reclaim.
   */
  private static long readMeminfo(String name) {
    return lines("/proc/meminfo")
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024 * MEGABYTE)
        .findFirst()
        .orElse(-1L);
  }

  private static Stream<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of(file)).stream();
    } catch (IOException notLinux) {
      return Stream.empty();
    }
  }
}
