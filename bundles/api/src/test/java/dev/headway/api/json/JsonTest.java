package dev.headway.api.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  record Request(
      String name,
      Optional<Integer> count,
      Optional<List<Status>> statuses,
      Optional<Map<String, String>> values,
      Optional<Boolean> isOpen) {}

  @Test
  void whatIsLeftOutOrNullIsEmptyAndIsNotWritten() {
    Request request =
        Json.readBody(
            "{\"name\": \"<é>\", \"count\": null, \"values\": {\"n\": 1.50}}", Request.class);
    assertThat(Json.write(request)).isEqualTo("{\"name\":\"<é>\",\"values\":{\"n\":\"1.50\"}}");
  }

  @Test
  void aQueryHasListsWithCommas() {
    assertThat(
            Json.readQuery(
                Map.of("name", "a,b", "statuses", "failed,KILLED", "isOpen", "true"),
                Request.class))
        .isEqualTo(
            new Request(
                "a,b",
                Optional.empty(),
                Optional.of(List.of(Status.FAILED, Status.KILLED)),
                Optional.empty(),
                Optional.of(true)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ``                                    | 'name' is missing.
      []                                    | The body must be an object.
      null                                  | The body must be an object.
      {name: 1}                             | not valid JSON, at line 1 column 3
      {"name": "a"} {}                      | not valid JSON
      {"nmae": "a"}                         | 'nmae' is not known here. These are: name, count
      {"name": []}                          | 'name' must be text.
      {"name": "a", "count": -1}            | 'count' must be a whole number
      {"name": "a", "count": 99999999999}   | 'count' must be a whole number
      {"name": "a", "statuses": ["gone"]}   | 'statuses[]' must be one of [READY
      {"name": "a", "values": {"k": null}}  | 'values.k' must be text.
      {"name": "a", "isOpen": "yes"}        | 'isOpen' must be true or false.
      """)
  void whatDoesNotFitIsNamed(String body, String message) {
    assertThatThrownBy(() -> Json.readBody(body, Request.class))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(message);
  }

  @Test
  void endlessNestingIsRefused() {
    assertThatThrownBy(() -> Json.readBody("[".repeat(100_000), Request.class))
        .isInstanceOf(RefusedException.class);
  }
}
