package dev.headway.azkaban;

import dev.headway.core.RefusedException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Fills in the reply for one value of the {@code ajax} parameter. */
interface AjaxHandler {
  void handle(AzkabanRequest request, AjaxReply reply);

  /** Calls the handler that the request's {@code ajax} parameter names. */
  static void dispatch(Map<String, AjaxHandler> routes, AzkabanRequest request, AjaxReply reply) {
    String name = request.text("ajax");
    Optional.ofNullable(routes.get(name))
        .orElseThrow(
            () ->
                RefusedException.invalid(
                    "This path has no ajax=%s. It has: %s."
                        .formatted(name, String.join(", ", new TreeSet<>(routes.keySet())))))
        .handle(request, reply);
  }
}
