package dev.headway.http;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * Buffers request and response bodies in a fixed share of the heap, and in files when that share is
 * used up. Memory is used first, so that logs can still be read when the disk is full.
 */
public final class BodySpool {
  /** This many bytes of each body are always held in memory, however much other bodies use. */
  static final int ALWAYS_IN_MEMORY = 16 * 1024;

  private static final int HEAP_FRACTION = 32;

  private final Path folder;
  private final long diskReserve;
  private final Semaphore memory;

  BodySpool(Path folder, long diskReserve, int memoryBytes) {
    this.folder = folder;
    this.diskReserve = diskReserve;
    this.memory = new Semaphore(memoryBytes);
  }

  /**
   * Creates a spool in the folder, and deletes any files that a crash left there. The spool keeps
   * {@code diskReserve} bytes of the disk free.
   */
  public static BodySpool in(Path folder, long diskReserve) throws IOException {
    PathUtils.cleanDirectory(Files.createDirectories(folder));
    return new BodySpool(
        folder,
        diskReserve,
        (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / HEAP_FRACTION));
  }

  Path folder() {
    return folder;
  }

  /** The name of a file that does not exist yet. */
  Path newFile() {
    return folder.resolve(UUID.randomUUID().toString());
  }

  Buffer newBuffer() {
    return new Buffer();
  }

  /** One body. It is written, then read, then closed, by one thread at a time. */
  final class Buffer implements AutoCloseable {
    private UnsynchronizedByteArrayOutputStream inMemory = emptyArray();
    private int reservedBytes;
    private long size;
    private @Nullable Path file;
    private @Nullable OutputStream out;

    /** Appends bytes. Throws an {@link HttpFailure} if they fit neither in memory nor on disk. */
    void add(byte[] bytes) {
      size += bytes.length;
      if (file == null && (size <= ALWAYS_IN_MEMORY || reserveMemory(bytes.length))) {
        inMemory.write(bytes, 0, bytes.length);
        return;
      }
      if (folder.toFile().getUsableSpace() - bytes.length < diskReserve) {
        throw new HttpFailure(
            HttpStatus.SERVICE_UNAVAILABLE_503,
            "The server's disk is nearly full: it has less than the %s of headway.disk.reserve free."
                .formatted(Settings.formatSize(diskReserve)));
      }
      try {
        toDisk().write(bytes);
      } catch (IOException e) {
        throw writeFailure(e);
      }
    }

    private boolean reserveMemory(int bytes) {
      boolean isReserved = memory.tryAcquire(bytes);
      reservedBytes += isReserved ? bytes : 0;
      return isReserved;
    }

    private OutputStream toDisk() throws IOException {
      if (out == null) {
        file = newFile();
        // The stream from Files.newOutputStream would keep a reference to the last array written.
        out = new FileOutputStream(file.toFile());
        inMemory.writeTo(out);
        freeMemory();
      }
      return out;
    }

    long size() {
      return size;
    }

    InputStream open() throws IOException {
      return file == null ? inMemory.toInputStream() : Files.newInputStream(file);
    }

    /** Returns the body as a file, which is deleted when the buffer is closed. */
    Path asFile() {
      try {
        toDisk().close();
        return requireNonNull(file);
      } catch (IOException e) {
        throw writeFailure(e);
      }
    }

    private void freeMemory() {
      inMemory = emptyArray();
      memory.release(reservedBytes);
      reservedBytes = 0;
    }

    @Override
    public void close() {
      freeMemory();
      IOUtils.closeQuietly(out);
      if (file != null) {
        FileUtils.deleteQuietly(file.toFile());
      }
    }
  }

  private static UnsynchronizedByteArrayOutputStream emptyArray() {
    return UnsynchronizedByteArrayOutputStream.builder().setBufferSize(256).get();
  }

  private static HttpFailure writeFailure(IOException cause) {
    return new HttpFailure(
        HttpStatus.SERVICE_UNAVAILABLE_503,
        "The server cannot write to its disk: " + cause.getMessage());
  }
}
