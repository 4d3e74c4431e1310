package dev.headway.azkaban;

import dev.headway.core.RefusedException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Fills in the answer to one {@code ajax=} name. */
interface AjaxHandler {
  void answer(AzkabanRequest call, AjaxReply answer);

  /** Answers with the route that the call names. */
  static void dispatch(Map<String, AjaxHandler> routes, AzkabanRequest call, AjaxReply answer) {
    String name = call.text("ajax");
    Optional.ofNullable(routes.get(name))
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "This path has no ajax=%s. It has: %s."
                        .formatted(name, String.join(", ", new TreeSet<>(routes.keySet())))))
        .answer(call, answer);
  }
}
