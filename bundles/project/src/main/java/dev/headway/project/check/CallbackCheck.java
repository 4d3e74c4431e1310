package dev.headway.project.check;

import static dev.headway.project.text.MessageText.count;
import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Property;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.LayeredProperties;
import java.util.ArrayList;
import java.util.List;

/** Checks the keys {@code job.notification.<event>.<n>.*}. */
final class CallbackCheck {

  /** The keys of one numbered callback, built once because every job is searched for them. */
  private record Keys(String url, String method, String body) {}

  private final ProjectLimits limits;
  private final Findings findings;

  /** For each event, the keys of the callbacks numbered from 0 to one more than the limit. */
  private final List<List<Keys>> events = new ArrayList<>();

  CallbackCheck(ProjectLimits limits, Findings findings) {
    this.limits = limits;
    this.findings = findings;
    for (String event : List.of("started", "success", "failure", "completed")) {
      List<Keys> numbered = new ArrayList<>();
      for (int number = 0; number <= limits.maxCallbacks() + 1; number++) {
        String prefix = "job.notification." + event + "." + number;
        numbered.add(new Keys(prefix + ".url", prefix + ".method", prefix + ".body"));
      }
      events.add(numbered);
    }
  }

  void check(LayeredProperties job) {
    for (List<Keys> numbered : events) {
      Property zeroth = job.get(numbered.get(0).url());
      if (zeroth != null) {
        findings.error(
            zeroth.origin(),
            quote(numbered.get(0).url()) + " has the number 0. Number callbacks from 1.");
      }
      boolean reached = true;
      for (int number = 1; number < numbered.size(); number++) {
        Keys keys = numbered.get(number);
        Property url = job.unlessBlank(keys.url());
        reached &= url != null && number <= limits.maxCallbacks();
        if (reached) {
          checkRequest(job, keys);
        } else if (url != null) {
          findings.error(
              url.origin(),
              "%s would never be called. Number an event's callbacks from 1 to %s, with no gap."
                  .formatted(quote(keys.url()), limits.maxCallbacks()));
        }
      }
    }
  }

  private void checkRequest(LayeredProperties job, Keys keys) {
    Property url = JobCheck.literal(job, keys.url());
    if (url != null && !url.value().strip().matches("(?is)https?://.+")) {
      findings.error(
          url.origin(),
          JobCheck.describeValue(keys.url(), url)
              + ". Write a URL that starts with https:// or http://.");
    }
    Property method = JobCheck.literal(job, keys.method());
    if (method == null || method.value().strip().equalsIgnoreCase("GET")) {
      return;
    }
    Property body = job.unlessBlank(keys.body());
    if (!method.value().strip().equalsIgnoreCase("POST")) {
      findings.error(
          method.origin(),
          quote(keys.method()) + " is " + quote(method.value()) + ". Write GET or POST.");
    } else if (body == null) {
      findings.error(
          method.origin(),
          "%s is POST, which needs a body. Set %s."
              .formatted(quote(keys.method()), quote(keys.body())));
    } else if (body.value().length() > limits.maxCallbackBodyLength()) {
      findings.error(
          body.origin(),
          "%s is longer than %s characters. Shorten it."
              .formatted(quote(keys.body()), count(limits.maxCallbackBodyLength())));
    }
  }
}
