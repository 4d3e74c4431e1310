package dev.headway.project.limit;

import static dev.headway.project.text.MessageText.count;

import dev.headway.core.project.Location;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a project that is within its size limits from filling the heap that a server's other work
 * needs.
 *
 * <p>The heap's reported use includes garbage, so a high figure does not prove that memory is
 * short. When the figure is high, this class tests by allocating the required amount as softly
 * referenced arrays. The JVM frees those before it runs out of memory, and seldom earlier, so the
 * memory is available for as long as they survive.
 */
public final class HeapGuard {
  private static final long RESERVE_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 4);
  private static final int BLOCK_BYTES = 256 * 1024;
  private static final List<SoftReference<byte[]>> BLOCKS = new ArrayList<>();

  private HeapGuard() {}

  /**
   * Refuses the project unless the heap can hold that many more bytes and still keep its reserve.
   */
  public static void requireFree(long bytes, Location location) {
    Runtime runtime = Runtime.getRuntime();
    long unused = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    if (unused < RESERVE_BYTES + bytes && !canHold(RESERVE_BYTES + bytes)) {
      throw new LimitException(
          location,
          "Reading the project needs more memory than is free in Headway's heap of %s MB. Start Headway with a larger one, as in HEADWAY_JAVA_OPTIONS=-Xmx4g, or split the project."
              .formatted(count(Runtime.getRuntime().maxMemory() >> 20)));
    }
  }

  private static synchronized boolean canHold(long bytes) {
    BLOCKS.removeIf(block -> block.get() == null);
    try {
      while ((long) BLOCKS.size() * BLOCK_BYTES < bytes) {
        BLOCKS.add(new SoftReference<>(new byte[BLOCK_BYTES]));
      }
    } catch (OutOfMemoryError full) {
      return false;
    }
    return BLOCKS.stream().allMatch(block -> block.get() != null);
  }
}
