package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.project.FlowVariables;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says which parameters a flow takes, so that a client can make a form of them. */
public final class ParameterService {

  private static final int MAX_KEYS = 200;

  /** Matches the names that Headway sets, or that stand for secrets and connections. */
  private static final Pattern NOT_A_PARAMETER =
      Pattern.compile("(azkaban|headway|secret|connection)\\..*|working\\.dir|user\\.to\\.proxy");

  /**
   * A parameter that a flow declares, or a key that a flow with no declarations uses.
   *
   * @param value what a run gets if it is given none, before substitution and masked
   */
  public record Parameter(
      String name, Optional<ParameterDefinition> declaration, Optional<String> value) {}

  /** The parameters of a flow, and whether it refuses any other. */
  public record Parameters(boolean isDeclared, List<Parameter> all) {}

  private final FlowService flows;
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;

  ParameterService(FlowService flows, BackendServices services) {
    this.flows = flows;
    this.catalog = services.catalog();
    this.tracker = services.tracker();
  }

  public Parameters of(Caller caller, String project, String flowName) {
    FlowService.Flow found = flows.get(caller, project, flowName);
    FlowDefinition flow = found.flow();
    Map<String, ParameterDefinition> declared = flow.declarations();
    Map<String, Optional<Property>> values = new LinkedHashMap<>();
    if (flow.declaredParameters() == null) {
      new FlowVariables(found.definition(), flow, tracker.jobTypes())
          .settable().entrySet().stream()
              .filter(key -> !NOT_A_PARAMETER.matcher(key.getKey()).matches())
              .limit(MAX_KEYS)
              .forEach(key -> values.put(key.getKey(), key.getValue()));
    } else {
      declared
          .keySet()
          .forEach(
              name ->
                  values.put(
                      name,
                      Optional.ofNullable(
                          flow.parameters().getOrDefault(name, flow.config().get(name)))));
    }
    Map<String, String> written = new HashMap<>();
    values.forEach(
        (name, value) -> value.ifPresent(property -> written.put(name, property.value())));
    Map<String, String> shown =
        Masks.of(found.definition().settingsOf(flow))
            .and(catalog.masks(found.project().id()))
            .apply(written);
    return new Parameters(
        flow.declaredParameters() != null,
        values.keySet().stream()
            .map(
                name ->
                    new Parameter(
                        name,
                        Optional.ofNullable(declared.get(name)),
                        Optional.ofNullable(shown.get(name))))
            .toList());
  }
}
