package dev.headway.internal.project;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.headway.core.project.Location;
import java.io.IOException;

/**
 * Writes a generated property as its key and its text alone, for the store and for heartbeats.
 * Every attempt has dozens of them.
 */
public final class ResolvedPropertyAdapter extends TypeAdapter<ResolvedProperty> {
  private final TypeAdapter<ResolvedProperty> whole = new Gson().getAdapter(ResolvedProperty.class);

  @Override
  public void write(JsonWriter out, ResolvedProperty property) throws IOException {
    if (property.written().equals(property.value())
        && property.origin().equals(Location.GENERATED)) {
      out.beginObject().name("key").value(property.key());
      out.name("written").value(property.written()).endObject();
    } else {
      whole.write(out, property);
    }
  }

  @Override
  public ResolvedProperty read(JsonReader in) throws IOException {
    ResolvedProperty read = whole.read(in);
    return read.origin() != null
        ? read
        : new ResolvedProperty(
            read.key(), read.written(), read.written(), null, Location.GENERATED);
  }
}
