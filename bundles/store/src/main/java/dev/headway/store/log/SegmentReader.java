package dev.headway.store.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.RefusedException;
import dev.headway.store.database.LazyObjectStore;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;

/**
 * Reads ranges of segments. It reads ahead, because a download or a search asks for a log in small
 * steps.
 */
final class SegmentReader {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int MAX_BLOCKS = 16;

  private record Block(LogSegment segment, int number) {}

  private final LazyObjectStore objects;
  private final Cache<Block, byte[]> blocks =
      Caffeine.newBuilder()
          .maximumSize(MAX_BLOCKS)
          .expireAfterWrite(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .softValues()
          .build();

  SegmentReader(LazyObjectStore objects) {
    this.objects = objects;
  }

  /** Appends the bytes that a segment has between two offsets of its log. */
  void read(LogSegment segment, long from, long to, ByteArrayOutputStream page) {
    int start = (int) (Math.max(from, segment.firstByte()) - segment.firstByte());
    int end = (int) (Math.min(to, segment.end()) - segment.firstByte());
    while (start < end) {
      byte[] block = block(new Block(segment, start / BLOCK_BYTES));
      int length = Math.min(end - start, block.length - start % BLOCK_BYTES);
      page.write(block, start % BLOCK_BYTES, length);
      start += length;
    }
  }

  private byte[] block(Block block) {
    byte[] bytes = blocks.getIfPresent(block);
    if (bytes == null) {
      LogSegment segment = block.segment();
      int start = block.number() * BLOCK_BYTES;
      try {
        bytes =
            objects
                .get()
                .read(
                    segment.object(),
                    (long) segment.objectOffset() + start,
                    Math.min(BLOCK_BYTES, segment.length() - start));
      } catch (FileNotFoundException e) {
        throw RefusedException.notFound(
            "The log is missing from the object store. " + e.getMessage());
      } catch (IOException e) {
        throw RefusedException.unavailable(
            "The log is in the object store, which cannot be read at present. " + e.getMessage(),
            e);
      }
      blocks.put(block, bytes);
    }
    return bytes;
  }
}
