package dev.headway.project.archive;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;

/**
 * Passes a file's bytes through, and detects a {@code #!} line, CRLF line ends and a byte order
 * mark.
 */
public final class ScriptSniffer extends OutputStream {
  private static final List<String> SHELL_SUFFIXES = List.of(".sh", ".bash", ".ksh", ".zsh");
  private static final byte[] BYTE_ORDER_MARK = ByteOrderMark.UTF_8.getBytes();
  private static final int MAX_SCRIPT_BYTES = 16 << 20;

  private final OutputStream out;
  private int byteOrderMarkLength;
  private boolean isBinary;
  private boolean started;
  private boolean namesInterpreter;
  private boolean windowsLineEnds;

  public ScriptSniffer(OutputStream out) {
    this.out = out;
  }

  /** Whether the file starts with {@code #!}. */
  public boolean namesInterpreter() {
    return namesInterpreter;
  }

  /** Whether the first line ends in CRLF. */
  public boolean hasWindowsLineEnds() {
    return windowsLineEnds;
  }

  public int byteOrderMarkLength() {
    return byteOrderMarkLength;
  }

  /**
   * Whether the entry is a script with CRLF line ends or a byte order mark. A shell reads either as
   * part of a command, and the script often still exits with 0.
   */
  public boolean isScriptFromWindows(ArchiveEntry entry) {
    return (windowsLineEnds || byteOrderMarkLength > 0)
        && !isBinary
        && entry.size() <= MAX_SCRIPT_BYTES
        && (namesInterpreter || SHELL_SUFFIXES.stream().anyMatch(entry.path()::endsWith));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (!started && length > 0) {
      started = true;
      int mark = BYTE_ORDER_MARK.length;
      if (length >= mark && Arrays.equals(bytes, offset, offset + mark, BYTE_ORDER_MARK, 0, mark)) {
        byteOrderMarkLength = mark;
      }
      int first = offset + byteOrderMarkLength;
      namesInterpreter =
          first + 1 < offset + length && bytes[first] == '#' && bytes[first + 1] == '!';
      int end = offset;
      while (end < offset + length - 1 && bytes[end] != '\n') {
        end++;
      }
      windowsLineEnds = end > offset && bytes[end] == '\n' && bytes[end - 1] == '\r';
    }
    if (windowsLineEnds || byteOrderMarkLength > 0) {
      for (int index = offset; index < offset + length; index++) {
        isBinary |= bytes[index] == 0;
      }
    }
    out.write(bytes, offset, length);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }
}
