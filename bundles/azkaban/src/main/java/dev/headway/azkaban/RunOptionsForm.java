package dev.headway.azkaban;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.headway.core.RefusedException;
import dev.headway.http.Parameters;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Reads a run's options from the parameters of a request. */
final class RunOptionsForm {
  private static final Pattern FLOW_PARAMETER =
      Pattern.compile("flowOverride\\[(.+)]", Pattern.DOTALL);
  private static final Pattern NODE_PROPERTY =
      Pattern.compile("runtimeProperty\\[(.+?)]\\[(.+)]", Pattern.DOTALL);
  private static final DamerauLevenshteinDistance EDIT_DISTANCE = new DamerauLevenshteinDistance(2);
  static final String TOP_FLOW = "ROOT";

  private RunOptionsForm() {}

  static RunOptions read(Parameters form) {
    Map<String, String> parameters = new HashMap<>();
    Map<String, Map<String, String>> byNode = new HashMap<>();
    form.all()
        .forEach(
            (name, value) -> {
              Matcher parameter = FLOW_PARAMETER.matcher(name);
              Matcher property = NODE_PROPERTY.matcher(name);
              if (parameter.matches()) {
                parameters.put(parameter.group(1), value);
              } else if (property.matches()) {
                byNode
                    .computeIfAbsent(property.group(1), node -> new HashMap<>())
                    .put(property.group(2), value);
              }
            });
    if (!parameters.isEmpty() && !byNode.isEmpty()) {
      throw RefusedException.invalid(
          "flowOverride and runtimeProperty cannot be mixed. Write flowOverride[key] as runtimeProperty[ROOT][key].");
    }
    Optional.ofNullable(byNode.remove(TOP_FLOW)).ifPresent(parameters::putAll);
    refuseMisspelling(form, "concurrentOption", List.of("skip", "pipeline", "queue"));
    if (form.optional("failureAction").flatMap(FailureAction::named).isEmpty()) {
      refuseMisspelling(
          form,
          "failureAction",
          Stream.of(FailureAction.values()).map(FailureAction::requestName).toList());
    }
    RunOptions.Concurrency concurrency =
        concurrency(form.optional("concurrentOption").orElse("skip"));
    return new RunOptions(
        form.optional("failureAction")
            .flatMap(FailureAction::named)
            .orElse(RunOptions.DEFAULT.failureAction()),
        form.flag("failureActionOverride", false),
        concurrency,
        switch (concurrency) {
          case PIPELINE -> form.count("pipelineLevel");
          case QUEUE -> form.count("queueLevel", 0);
          case SKIP, IGNORE -> 0;
        },
        form.optional("disabled").map(RunOptionsForm::disabled).orElse(List.of()),
        parameters,
        byNode,
        new MailOptions(
            addresses(form, "successEmails"),
            addresses(form, "failureEmails"),
            form.flag("notifyFailureFirst", true),
            form.flag("notifyFailureLast", false)),
        SlaForm.read(form, "slaSettings"));
  }

  /**
   * Refuses a value that looks like a misspelling of a known one. Other unknown values are
   * accepted, because Azkaban gives them a default meaning and clients rely on that.
   */
  private static void refuseMisspelling(Parameters form, String name, List<String> values) {
    form.optional(name)
        .filter(given -> !values.contains(given))
        .flatMap(
            given ->
                values.stream()
                    .filter(
                        value ->
                            EDIT_DISTANCE.apply(
                                    given.toLowerCase(Locale.ROOT), value.toLowerCase(Locale.ROOT))
                                >= 0)
                    .findFirst())
        .ifPresent(
            meant -> {
              throw RefusedException.invalid(
                  "The parameter '%s' cannot be '%s'. Did you mean '%s'?"
                      .formatted(name, form.text(name), meant));
            });
  }

  private static RunOptions.Concurrency concurrency(String option) {
    return switch (option) {
      case "skip" -> RunOptions.Concurrency.SKIP;
      case "pipeline" -> RunOptions.Concurrency.PIPELINE;
      case "queue" -> RunOptions.Concurrency.QUEUE;
      default -> RunOptions.Concurrency.IGNORE;
    };
  }

  private static @Nullable List<String> addresses(Parameters form, String name) {
    return form.flag(name + "Override", false)
        ? MailOptions.addresses(form.optional(name).orElse(""))
        : null;
  }

  private static List<String> disabled(String json) {
    List<String> nestedIds = new ArrayList<>();
    try {
      addDisabled(JsonParser.parseString(json), "", nestedIds);
    } catch (JsonParseException e) {
      throw malformedDisabled();
    }
    return nestedIds;
  }

  private static void addDisabled(
      @Nullable JsonElement list, String prefix, List<String> nestedIds) {
    if (!(list instanceof JsonArray entries)) {
      throw malformedDisabled();
    }
    for (JsonElement entry : entries) {
      if (entry instanceof JsonPrimitive name) {
        nestedIds.add(prefix + name.getAsString());
      } else if (entry instanceof JsonObject flow && flow.get("id") instanceof JsonPrimitive name) {
        addDisabled(flow.get("children"), prefix + name.getAsString() + ":", nestedIds);
      } else {
        throw malformedDisabled();
      }
    }
  }

  private static RefusedException malformedDisabled() {
    return RefusedException.invalid(
        "The parameter 'disabled' must be a JSON array such as [\"load\", {\"id\": \"inner\", \"children\": [\"check\"]}].");
  }
}
