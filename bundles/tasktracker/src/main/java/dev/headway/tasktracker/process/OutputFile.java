package dev.headway.tasktracker.process;

import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** The file to which a supervisor copies a job's output. */
public record OutputFile(Path file) implements AttemptOutput {
  @Override
  public long size() {
    return file.toFile().length();
  }

  @Override
  public byte[] read(long start, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    if (length > 0) {
      try (FileChannel in = AttemptFiles.openShared(file)) {
        IOUtils.readFully(in.position(start), bytes);
      }
    }
    return bytes.array();
  }
}
