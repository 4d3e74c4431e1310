package dev.headway.runners.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import dev.headway.runners.DataOutputs;
import dev.headway.runners.JobFailure;
import dev.headway.runners.PendingFile;
import dev.headway.runners.RequestValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks a reply's status, saves its body, and turns a JSON object into outputs. A JSON body that
 * succeeded is not printed, because it may hold a token.
 */
record ReplyHandler(RequestValues request, PrintStream out) {
  private static final int MAX_JSON_MEGABYTES = 8;
  private static final int MAX_SHOWN_BYTES = 4000;
  private static final int MAX_REASON_LENGTH = 300;
  private static final int MAX_DEPTH = 5;
  private static final int MAX_LISTED = 50;
  private static final Pattern JSON_ESCAPE =
      Pattern.compile("\\\\(?:([\"/\\\\])|u(\\p{XDigit}{4}))");

  DataOutputs handle(HttpResponse<InputStream> reply) throws IOException, JobFailure {
    String type =
        reply
            .headers()
            .firstValue("Content-Type")
            .orElse("")
            .split(";", 2)[0]
            .strip()
            .toLowerCase(Locale.ROOT);
    String answer = HttpCall.origin(reply.uri()) + " answered " + reply.statusCode();
    try (InputStream body = reply.body()) {
      if (!HttpCall.isExpected(request, reply.statusCode())) {
        throw unexpected(answer, reply.statusCode(), excerpt(body));
      }
      out.println(answer + (type.isEmpty() ? "." : ", with " + type + "."));
      DataOutputs outputs = new DataOutputs();
      outputs.add("http.status", String.valueOf(reply.statusCode()));
      if (!request.flag("probe")) {
        read(body, type, outputs);
      }
      return outputs;
    }
  }

  private JobFailure unexpected(String answer, int status, String body) {
    if (!body.isBlank() && !request.flag("probe")) {
      out.println(body);
    }
    String line = body.replaceAll("\\s+", " ").strip();
    // A long body is only in the log. Cutting it could cut a secret, whose start would then not be
    // masked.
    return new JobFailure(
        "%s, and %s was expected.%s%s"
            .formatted(
                answer,
                request.required("expected.status"),
                status / 100 == 3 ? " Only a GET or a HEAD follows a redirect." : "",
                line.isEmpty() || line.length() > MAX_REASON_LENGTH ? "" : " " + line));
  }

  private void read(InputStream body, String type, DataOutputs outputs)
      throws IOException, JobFailure {
    Optional<String> file = request.optional("response.file");
    boolean isJson = type.endsWith("/json") || type.endsWith("+json");
    if (file.isPresent()) {
      PendingFile pending = new PendingFile(Path.of(file.get()));
      long bytes = Files.copy(body, pending.path());
      if (isJson && bytes <= MAX_JSON_MEGABYTES << 20) {
        addMembers(Files.readAllBytes(pending.path()), outputs);
      }
      pending.publish();
      out.println(String.format(Locale.ROOT, "Saved %,d bytes in %s.", bytes, file.get()));
    } else if (isJson) {
      byte[] json = body.readNBytes((MAX_JSON_MEGABYTES << 20) + 1);
      if (json.length > MAX_JSON_MEGABYTES << 20) {
        throw new JobFailure(
            "The reply is larger than the %d MB that outputs are read from. Save it with response.file."
                .formatted(MAX_JSON_MEGABYTES));
      }
      addMembers(json, outputs);
    } else {
      String text = excerpt(body);
      // The rest is read too, because a reply that breaks off is a failure.
      body.transferTo(OutputStream.nullOutputStream());
      if (type.equals("text/plain") && !text.isBlank()) {
        out.println(text);
      }
    }
  }

  private void addMembers(byte[] bytes, DataOutputs outputs) throws JobFailure {
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new JobFailure("The reply says that it is JSON, but it is not in UTF-8.");
    }
    if (text.isBlank()) {
      return;
    }
    JsonElement json;
    try {
      json =
          new GsonBuilder()
              .setStrictness(Strictness.STRICT)
              .create()
              .fromJson(text, JsonElement.class);
    } catch (JsonParseException e) {
      throw new JobFailure("The reply says that it is JSON, but it is not valid JSON.");
    }
    // One level at a time, so that the outer members come first if not all fit.
    Map<String, JsonElement> level =
        json instanceof JsonObject members ? members.asMap() : Map.of();
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      Map<String, JsonElement> below = new LinkedHashMap<>();
      int leftOut = 0;
      for (Map.Entry<String, JsonElement> member : level.entrySet()) {
        JsonElement value = member.getValue();
        leftOut +=
            outputs.add(
                    member.getKey(),
                    value.isJsonNull()
                        ? null
                        : value.isJsonPrimitive() ? value.getAsString() : value.toString())
                ? 0
                : 1;
        if (value instanceof JsonObject inner) {
          inner.asMap().forEach((name, child) -> below.put(member.getKey() + "." + name, child));
        }
      }
      if (leftOut > 0) {
        out.println(
            "%d of the members are too large or too many to be outputs. Save the reply with response.file."
                .formatted(leftOut));
      }
      level = below;
    }
    List<String> names = outputs.names();
    out.println(
        "Outputs: "
            + String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED)))
                .replaceAll("\\p{Cntrl}", " ")
            + (names.size() > MAX_LISTED ? " and more." : "."));
  }

  /**
   * Returns the start of a body. Values that the request or the reply had to escape are changed
   * back, because the worker masks secrets only in their own form.
   */
  private String excerpt(InputStream body) throws IOException {
    byte[] start = body.readNBytes(MAX_SHOWN_BYTES);
    String text = new String(start, UTF_8);
    for (Map.Entry<String, String> value : request.under("escaped.").entrySet()) {
      text = text.replace(value.getKey(), value.getValue());
    }
    text =
        JSON_ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        escape.group(1) != null
                            ? escape.group(1)
                            : Character.toString(Integer.parseInt(escape.group(2), 16))));
    text = text.replaceAll("[\\p{Cntrl}&&[^\\n\\t]]", "");
    // The last word may be a part of a secret.
    return (start.length < MAX_SHOWN_BYTES
            ? text
            : text.substring(
                    0,
                    Math.max(
                        0,
                        Math.max(
                            text.lastIndexOf(' '),
                            Math.max(text.lastIndexOf('\n'), text.lastIndexOf('"')))))
                + "...")
        .strip();
  }
}
