package dev.headway.store.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.run.Status;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.store.SampleRecords;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/**
 * The texts here are what existing databases hold. If a test fails because a record changed, write
 * a migration or keep the old name readable; do not just edit the text.
 */
class StoredJsonTest {
  private static final String OPTIONS =
      """
      {"failureAction": "FINISH_ALL_POSSIBLE", "overridesFailureAction": true,
       "concurrency": "IGNORE", "disabled": ["inner:a"], "parameters": {"day": "<地理>"},
       "nodeProperties": {"load": {"retries": "2"}}}
      """;

  private static final String DEFINITION =
      """
      {"nodes": [
         {"name": "报表", "type": "command", "parents": [], "directory": "daily",
          "properties": {"command": {"value": "echo \\"é\\"", "origin": {"file": "p", "line": 2}}},
          "location": {"file": "daily/a.job", "line": 1}},
         {"name": "inner", "type": "flow", "parents": [0], "condition": "all_done",
          "flowId": "f:inner", "directory": "", "properties": {},
          "location": {"file": "f.flow", "line": 0}}],
       "flows": {"f": {
         "id": "f", "runnable": true, "endNodes": [1],
         "config": {"retries": {"value": "1", "origin": {"file": "p", "line": 3}}},
         "parameters": {"day": {"value": "today", "origin": {"file": "p", "line": 4}}},
         "trigger": {"cron": "0 0 2 ? * *", "maxWaitMinutes": 5, "dependencies": [
           {"name": "feed", "type": "kafka", "parameters": {"topic": "sales"}}]}}},
       "directories": {"daily": {"owner": {"value": "ann", "origin": {"file": "p", "line": 5}}}}}
      """;

  @Test
  void storedOptionsAreStillRead() {
    assertThat(StoredJson.options(OPTIONS)).isEqualTo(SampleRecords.options());
  }

  @Test
  void optionsAreStillWrittenTheSameWay() {
    assertThat(
            JsonParser.parseString(
                StoredJson.write(
                    SampleRecords.options()
                        .withMail(new MailOptions(List.of("a@b"), null, true, false)))))
        .isEqualTo(
            JsonParser.parseString(
                OPTIONS.replaceFirst(
                    "\\{",
                    "{level: 0, sla: {rules: [], emails: []},  mail: {success: ['a@b'], onFirstFailure: true, onLastFailure: false},")));
  }

  @Test
  void aStoredDefinitionIsStillRead() throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(stored)) {
      out.write(DEFINITION.getBytes(UTF_8));
    }
    assertThat(StoredJson.decompress(stored.toByteArray(), ProjectDefinition.class))
        .isEqualTo(SampleRecords.definition());
  }

  @Test
  void aDefinitionIsStillWrittenTheSameWay() throws IOException {
    try (InputStream in =
        new GZIPInputStream(
            new ByteArrayInputStream(StoredJson.compress(SampleRecords.definition())))) {
      assertThat(JsonParser.parseString(new String(in.readAllBytes(), UTF_8)))
          .isEqualTo(JsonParser.parseString(DEFINITION));
    }
  }

  @Test
  void smallRecordsAreReadBackWhateverCameBefore() {
    for (Object record :
        List.of(SampleRecords.definition(), SampleRecords.properties(), SampleRecords.options())) {
      assertThat(
              StoredJson.write(
                  StoredJson.decompress(StoredJson.compressSmall(record), record.getClass())))
          .isEqualTo(StoredJson.write(record));
    }
  }

  @Test
  void constantsThatAreStoredByNameKeepTheirNames() {
    assertThat(FailureAction.values())
        .extracting(Enum::name)
        .contains("FINISH_CURRENTLY_RUNNING", "CANCEL_ALL", "FINISH_ALL_POSSIBLE");
    assertThat(RunOptions.Concurrency.values())
        .extracting(Enum::name)
        .contains("SKIP", "IGNORE", "PIPELINE", "QUEUE");
    assertThat(Status.values())
        .extracting(Enum::name)
        .contains(
            "READY",
            "DISABLED",
            "PREPARING",
            "QUEUED",
            "RUNNING",
            "PAUSED",
            "FAILED_FINISHING",
            "KILLING",
            "SUCCEEDED",
            "FAILED_SUCCEEDED",
            "SKIPPED",
            "FAILED",
            "KILLED",
            "CANCELLED");
  }

  @Test
  void aGeneratedPropertyIsReadInItsShortFormAndInItsLongOne() {
    ResolvedProperty generated = new ResolvedProperty("k", "v", "v", null, Location.GENERATED);
    String brief = "{\"key\":\"k\",\"written\":\"v\"}";
    String whole =
        """
        {"key":"k","written":"v","value":"v","origin":{"file":"generated by Headway","line":0}}""";
    assertThat(StoredJson.write(generated)).isEqualTo(brief);
    for (String json : List.of(brief, whole)) {
      assertThat(StoredJson.read(json, ResolvedProperty.class)).isEqualTo(generated);
    }
    ResolvedProperty failed = new ResolvedProperty("k", "${x}", null, "No x.", Location.GENERATED);
    assertThat(StoredJson.read(StoredJson.write(failed), ResolvedProperty.class)).isEqualTo(failed);
  }
}
