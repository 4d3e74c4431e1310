package dev.headway.notify.format;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.Optional;
import java.util.Set;

/** The start of the body that a receiver answered with. */
public record AnswerBody(String text) {

  /**
   * Returns a string or a number from a JSON body. Empty if it is missing, or the body is not JSON.
   */
  Optional<String> member(String... path) {
    try {
      JsonElement element = JsonParser.parseString(text);
      for (String name : path) {
        element = element instanceof JsonObject object ? object.get(name) : null;
      }
      return element instanceof JsonPrimitive value
          ? Optional.of(value.getAsString())
          : Optional.empty();
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }

  /** Reads an error that is reported as a code other than 0, with a message. */
  Optional<WebhookFormat.Rejection> errorCode(
      String codeMember, String messageMember, Set<String> temporaryCodes) {
    return member(codeMember)
        .filter(code -> !code.equals("0"))
        .map(
            code ->
                new WebhookFormat.Rejection(
                    codeMember
                        + " "
                        + code
                        + member(messageMember).map(message -> ", " + message).orElse(""),
                    temporaryCodes.contains(code)));
  }

  /**
   * Like {@link #errorCode}, for a tool that always sends a code. An answer without one did not
   * come from that tool.
   */
  Optional<WebhookFormat.Rejection> requiredCode(
      String codeMember, String messageMember, Set<String> temporaryCodes) {
    return member(codeMember).isEmpty()
        ? Optional.of(
            new WebhookFormat.Rejection("no " + codeMember + ", so the URL may be wrong", true))
        : errorCode(codeMember, messageMember, temporaryCodes);
  }
}
