package dev.headway.azkaban;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.gson.JsonParser;
import dev.headway.core.RefusedException;
import dev.headway.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AjaxReplyTest {
  @Test
  void anErrorIsJsonWithStatus200AndTheSpacingThatClientsSearchFor() {
    Reply reply = AjaxReply.error("session").toReply();

    assertThat(reply.status()).isEqualTo(200);
    assertThat(reply.type()).isEqualTo("application/json");
    assertThat(text(reply)).contains("\"error\" : \"session\"");
  }

  @Test
  void membersKeepTheirOrderAndTheirSpacingAtAnyDepth() {
    AjaxReply answer =
        new AjaxReply().with("z", 1L).with("a", null).with("nodes", List.of(Map.of("ok", true)));

    assertThat(text(answer.toReply()))
        .isEqualTo(
            """
        {
          "z" : 1,
          "a" : null,
          "nodes" : [
            {
              "ok" : true
            }
          ]
        }""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"a\": 1",
        "one\n  \"two\": 2",
        "ends in \\",
        "\u2028\"a\": $1",
        "\u0085\"a\": 1"
      })
  void textThatLooksLikeJsonIsUnchanged(String text) {
    AjaxReply answer = new AjaxReply().with(text, text).with("list", List.of(text));

    var json = JsonParser.parseString(text(answer.toReply())).getAsJsonObject();

    assertThat(json.get(text).getAsString()).isEqualTo(text);
    assertThat(json.getAsJsonArray("list").get(0).getAsString()).isEqualTo(text);
  }

  @Test
  void markupIsNotEscaped() {
    assertThat(text(AjaxReply.error("'a' <b> & c=d").toReply())).contains("'a' <b> & c=d");
  }

  @Test
  void aLongValueFullOfEscapesIsWritten() {
    String text = "a\"\n".repeat(100_000);

    String body = text(new AjaxReply().with("list", List.of(text)).toReply());

    assertThat(JsonParser.parseString(body).getAsJsonObject().get("list").getAsString())
        .isEqualTo(text);
  }

  @Test
  void anOptionalMemberIsLeftOutOnlyIfNullOrAnEmptyList() {
    AjaxReply answer =
        new AjaxReply()
            .withIfPresent("null", null)
            .withIfPresent("none", new ArrayList<String>())
            .withIfPresent("text", "")
            .withIfPresent("some", List.of(1));

    assertThat(answer.members()).containsOnlyKeys("text", "some");
  }

  @Test
  void aRefusalAddsItsErrorToWhatTheRouteHadSet() {
    AjaxReply answer =
        new AjaxReply()
            .fillWith(
                partial -> {
                  partial.with("project", "etl");
                  throw RefusedException.notFound("No such flow.");
                });

    assertThat(answer.members())
        .containsExactly(entry("project", "etl"), entry("error", "No such flow."));
  }

  @Test
  void aDefectIsNotPassedOffAsARefusal() {
    IllegalStateException defect = new IllegalStateException("internal");

    assertThatThrownBy(
            () ->
                new AjaxReply()
                    .fillWith(
                        partial -> {
                          throw defect;
                        }))
        .isSameAs(defect);
  }

  private static String text(Reply reply) {
    return ((Reply.Text) reply.body()).text();
  }
}
