package dev.headway.azkaban;

import dev.headway.auth.access.Caller;
import dev.headway.http.Exchange;
import dev.headway.http.Form;
import dev.headway.http.Parameters;

/** An authenticated request to one of Azkaban's routes. */
record AzkabanRequest(Caller caller, Exchange exchange, Form form) {
  Parameters parameters() {
    return form.parameters();
  }

  String text(String name) {
    return parameters().text(name);
  }

  String project() {
    return text("project");
  }

  long runId() {
    return parameters().number("execid");
  }
}
