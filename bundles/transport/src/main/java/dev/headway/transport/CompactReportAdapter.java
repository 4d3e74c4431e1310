package dev.headway.transport;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A compact JSON form for the report of an attempt that is still running and has no updates. Most
 * reports are of this kind, and parsing them is the main cost of a large cluster. The form is an
 * array of the five numbers of the attempt's id, the two numbers of its log position, and its job
 * type's version.
 */
final class CompactReportAdapter implements TypeAdapterFactory {
  @Override
  @SuppressWarnings("unchecked") // The raw type is checked before the cast.
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    return type.getRawType() == AttemptReport.class
        ? (TypeAdapter<T>)
            new Adapter(gson.getDelegateAdapter(this, TypeToken.get(AttemptReport.class)))
        : null;
  }

  private static final class Adapter extends TypeAdapter<AttemptReport> {
    private final TypeAdapter<AttemptReport> fullAdapter;

    /**
     * The details of the previous report. They are nearly always equal to the next report's, and
     * reusing the object saves the garbage collector much copying.
     */
    private volatile AttemptDetails lastDetails = AttemptDetails.NONE;

    Adapter(TypeAdapter<AttemptReport> fullAdapter) {
      this.fullAdapter = fullAdapter;
    }

    @Override
    public void write(JsonWriter out, AttemptReport report) throws IOException {
      String version = report.details().typeVersion();
      LogPosition end = report.log().to();
      if (version == null
          || report.details().hasProgress()
          || !report.equals(unchangedReport(report.attempt(), end, report.details()))) {
        fullAdapter.write(out, report);
        return;
      }
      TaskId task = report.attempt().task();
      out.beginArray()
          .value(task.run().id())
          .value(task.run().submitTime())
          .value(task.job())
          .value(task.task())
          .value(report.attempt().number());
      out.value(end.source()).value(end.length()).value(version).endArray();
    }

    @Override
    public AttemptReport read(JsonReader in) throws IOException {
      if (in.peek() != JsonToken.BEGIN_ARRAY) {
        return fullAdapter.read(in);
      }
      in.beginArray();
      AttemptId id =
          new AttemptId(
              new TaskId(new RunKey(in.nextLong(), in.nextLong()), in.nextInt(), in.nextInt()),
              in.nextInt());
      LogPosition end = new LogPosition(in.nextLong(), in.nextLong());
      String version = in.nextString();
      in.endArray();
      AttemptDetails details = lastDetails;
      if (!version.equals(details.typeVersion())) {
        details = new AttemptDetails(version, null, null, Map.of(), List.of());
        lastDetails = details;
      }
      return unchangedReport(id, end, details);
    }

    private static AttemptReport unchangedReport(
        AttemptId id, LogPosition end, AttemptDetails details) {
      return new AttemptReport(
          id, AttemptReport.Phase.RUNNING, LogChunk.emptyAt(end), null, details);
    }
  }
}
