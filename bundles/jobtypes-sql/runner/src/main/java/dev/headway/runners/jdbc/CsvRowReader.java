package dev.headway.runners.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.headway.runners.JobFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a CSV file whose first line names its columns, one row at a time. */
final class CsvRowReader implements AutoCloseable {
  private static final int MAX_QUOTED_LENGTH = 100;

  private final DataFile file;
  private final boolean hasOwnLines;
  private final CsvReader<@Nullable String[]> reader;
  private final Iterator<@Nullable String[]> records;
  private final List<String> header;
  private long line;
  private long rows;

  /**
   * Opens the file and reads its header.
   *
   * @param hasOwnLines false if the file was made from the job's file, so that its line numbers
   *     mean nothing to the user
   */
  CsvRowReader(DataFile file, boolean hasOwnLines) throws IOException, JobFailure {
    this.file = file;
    this.hasOwnLines = hasOwnLines;
    this.reader =
        CsvReader.builder()
            .fieldSeparator(file.delimiter())
            .skipEmptyLines(false)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(new Fields(), text(file));
    this.records = reader.iterator();
    @Nullable String[] first = nextRecord();
    while (first != null && first.length == 0) {
      first = nextRecord();
    }
    if (first == null) {
      throw new JobFailure(file.name() + " is empty. Its first line must name its columns.");
    }
    this.header = Stream.of(first).map(name -> requireNonNullElse(name, "").strip()).toList();
  }

  private static Reader text(DataFile file) throws IOException, JobFailure {
    Reader text =
        new BufferedReader(
            new InputStreamReader(file.open(), file.encoding().newDecoder()), 1 << 16);
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
    } catch (CharacterCodingException e) {
      throw wrongEncoding(file);
    }
    return text;
  }

  private static JobFailure wrongEncoding(DataFile file) {
    return new JobFailure(
        "%s is not text in %s. Save it as UTF-8, or name its encoding in sql.encoding, such as windows-1252 or UTF-16."
            .formatted(file.name(), file.encoding()));
  }

  List<String> header() {
    return header;
  }

  long rows() {
    return rows;
  }

  /** Returns the next row, or null at the end of the file. */
  @Nullable String @Nullable [] next() throws JobFailure {
    @Nullable String[] row = nextRecord();
    while (row != null && row.length == 0 && header.size() > 1) {
      row = nextRecord();
    }
    if (row == null) {
      return null;
    }
    rows++;
    if (row.length == 0) {
      if (file.nullText().isEmpty()) {
        throw failure(
            "In a file with one column, an empty line could be a NULL or no row at all. Remove it, or set sql.null to say how NULL is written.");
      }
      return new @Nullable String[] {file.nullMarker().isEmpty() ? null : ""};
    }
    if (row.length != header.size()) {
      throw failure(
          "It has %d fields, and the header has %d.".formatted(row.length, header.size()));
    }
    return row;
  }

  private @Nullable String @Nullable [] nextRecord() throws JobFailure {
    try {
      return records.hasNext() ? records.next() : null;
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CharacterCodingException
          ? wrongEncoding(file)
          : new JobFailure(
              "%s cannot be read: %s"
                  .formatted(file.name(), requireNonNull(e.getCause()).getMessage()));
    } catch (CsvParseException e) {
      throw failure(
          "A quote is not closed, or text follows a closing quote. Write a quote inside a field as two.");
    }
  }

  /** Converts a value of the current row, or fails with its place in the file. */
  Object parse(Column column, String text) throws JobFailure {
    try {
      return column.type().parse(text);
    } catch (IllegalArgumentException e) {
      throw failure(
          "%s is '%s', which is not %s."
              .formatted(
                  column.name(),
                  text.length() > MAX_QUOTED_LENGTH
                      ? text.substring(0, MAX_QUOTED_LENGTH) + "..."
                      : text,
                  e.getMessage()));
    }
  }

  private JobFailure failure(String why) {
    return new JobFailure(
        "%s, %s: %s".formatted(file.name(), hasOwnLines ? "line " + line : "row " + rows, why));
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** Builds a row with null for each NULL, and with no field for an empty line. */
  private final class Fields extends CsvCallbackHandler<@Nullable String[]> {
    private final List<@Nullable String> fields = new ArrayList<>();
    private final String nullMarker = file.nullMarker();

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return fields.size();
    }

    @Override
    protected void beginRecord(long startingLine) {
      line = startingLine;
      fields.clear();
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean isQuoted) {
      String text = new String(buffer, offset, length);
      fields.add(!isQuoted && text.equals(nullMarker) ? null : text);
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
      throw new AssertionError("Comments are turned off.");
    }

    @Override
    protected void setEmpty() {
      fields.clear();
    }

    @Override
    protected @Nullable String[] buildRecord() {
      return fields.toArray(new String[0]);
    }
  }
}
