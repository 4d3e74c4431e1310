package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as CSV in PostgreSQL's way: text that could be taken for NULL is quoted, and NULL
 * never is.
 */
final class CsvRowWriter implements AutoCloseable {
  /** Alone on a line, this ends the data of PostgreSQL's COPY. */
  private static final String END_OF_DATA = "\\.";

  private final CsvWriter writer;
  private final String nullMarker;
  private @Nullable String[] current = {};

  CsvRowWriter(OutputStream out, char delimiter, String nullMarker) {
    this.nullMarker = nullMarker;
    this.writer =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(LineDelimiter.LF)
            .bufferSize(1 << 16)
            .quoteStrategy(
                new QuoteStrategy() {
                  @Override
                  public boolean quoteEmpty(int line, int field) {
                    return current[field] != null;
                  }

                  @Override
                  public boolean quoteValue(int line, int field, String value) {
                    return current[field] != null
                        && (value.equals(nullMarker) || value.equals(END_OF_DATA));
                  }
                })
            .build(out, UTF_8);
  }

  CsvRowWriter(DataFile file) throws IOException {
    this(file.create(), file.delimiter(), file.nullMarker());
  }

  void write(@Nullable String[] row) {
    current = row;
    CsvWriter.CsvWriterRecord record = writer.writeRecord();
    for (String value : row) {
      record.writeField(value == null && !nullMarker.isEmpty() ? nullMarker : value);
    }
    record.endRecord();
  }

  void flush() throws IOException {
    writer.flush();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
