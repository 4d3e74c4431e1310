package dev.headway.web.rest.route;

import dev.headway.auth.access.Caller;
import dev.headway.http.Exchange;
import dev.headway.http.Parameters;
import java.util.function.Supplier;

/**
 * A request that has been matched to a route.
 *
 * @param currentCaller authenticates the caller again, for a stream that may outlast a token or a
 *     right
 */
public record Invocation(
    Caller caller, Supplier<Caller> currentCaller, Exchange exchange, Parameters path) {
  public String text(String name) {
    return path.text(name);
  }

  public String project() {
    return text("project");
  }

  public long run() {
    return path.number("run");
  }
}
