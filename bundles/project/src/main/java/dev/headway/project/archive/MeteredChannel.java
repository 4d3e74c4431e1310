package dev.headway.project.archive;

import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.commons.io.channels.FilterSeekableByteChannel;

/**
 * Bounds how much of a zip is read while it is being opened. The library builds every entry before
 * it lets them be counted, so a zip of millions of names would otherwise fill the heap.
 */
final class MeteredChannel extends FilterSeekableByteChannel<SeekableByteChannel> {
  private final Quota headerBytes =
      new Quota(ProjectSizeLimits.HEADER_BYTES, "bytes in its zip's list of files");
  private boolean metering = true;

  MeteredChannel(SeekableByteChannel file, boolean checksHeap) {
    super(file);
    headerBytes.checkingHeap(checksHeap);
  }

  void stopMetering() {
    metering = false;
  }

  @Override
  public int read(ByteBuffer buffer) throws IOException {
    int length = super.read(buffer);
    if (metering) {
      headerBytes.use(length, Findings.PROJECT);
    }
    return length;
  }
}
