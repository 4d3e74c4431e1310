package dev.headway.application;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.auth.access.Caller;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.internal.component.ActivationFailure;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.osgi.service.component.runtime.dto.ReferenceDTO;

/** The bundles and components of this server's OSGi framework. */
public final class FrameworkService {
  private static final Pattern ROLE = Pattern.compile(Pattern.quote(Settings.ROLE) + "=(\\w+)");

  /** The state of a bundle or a component. */
  public enum State {
    ACTIVE,
    /**
     * Its dependencies are satisfied, but it has not been activated because nothing has needed it.
     */
    READY,
    UNSATISFIED,
    FAILED
  }

  /** A bundle. */
  public record BundleStatus(
      long id, String name, String version, State state, List<ComponentStatus> components) {}

  /** A component, with the reason if it is not running. */
  public record ComponentStatus(String name, State state, Optional<String> reason) {}

  private final AccessControl access;
  private final BundleContext context;
  private final ServiceComponentRuntime runtime;

  FrameworkService(AccessControl access, BundleContext context, ServiceComponentRuntime runtime) {
    this.access = access;
    this.context = context;
    this.runtime = runtime;
  }

  /** Returns all bundles, sorted by id. */
  public List<BundleStatus> bundles(Caller caller) {
    access.require(caller, Right.ADMIN);
    return Stream.of(context.getBundles()).sorted().map(this::bundleStatus).toList();
  }

  private BundleStatus bundleStatus(Bundle bundle) {
    return new BundleStatus(
        bundle.getBundleId(),
        requireNonNullElse(bundle.getSymbolicName(), bundle.getLocation()),
        bundle.getVersion().toString(),
        switch (bundle.getState()) {
          case Bundle.ACTIVE -> State.ACTIVE;
          case Bundle.INSTALLED -> State.UNSATISFIED;
          default -> State.READY;
        },
        runtime.getComponentDescriptionDTOs(bundle).stream()
            .map(this::componentStatus)
            .sorted(Comparator.comparing(ComponentStatus::name))
            .toList());
  }

  private ComponentStatus componentStatus(ComponentDescriptionDTO description) {
    return runtime.getComponentConfigurationDTOs(description).stream()
        .findFirst()
        .map(
            component ->
                switch (component.state) {
                  case ComponentConfigurationDTO.ACTIVE ->
                      new ComponentStatus(description.name, State.ACTIVE, Optional.empty());
                  case ComponentConfigurationDTO.SATISFIED ->
                      new ComponentStatus(description.name, State.READY, Optional.empty());
                  case ComponentConfigurationDTO.FAILED_ACTIVATION ->
                      new ComponentStatus(
                          description.name,
                          State.FAILED,
                          Optional.of(ActivationFailure.rootCause(component.failure)));
                  default ->
                      new ComponentStatus(
                          description.name,
                          State.UNSATISFIED,
                          Optional.of(describeUnsatisfied(component)));
                })
        .orElse(
            new ComponentStatus(
                description.name,
                State.UNSATISFIED,
                Optional.of("It is disabled, or waits for a configuration.")));
  }

  private static String describeUnsatisfied(ComponentConfigurationDTO component) {
    Map<String, ReferenceDTO> declared =
        Stream.of(component.description.references)
            .collect(Collectors.toMap(reference -> reference.name, reference -> reference));
    return Stream.of(component.unsatisfiedReferences)
        .map(
            reference -> {
              String target = requireNonNullElse(reference.target, "");
              Matcher role = ROLE.matcher(target);
              return role.find()
                  ? "This process does not play the role '%s'.".formatted(role.group(1))
                  : "No bundle offers %s."
                      .formatted(
                          (requireNonNull(declared.get(reference.name)).interfaceName
                                  + " "
                                  + target)
                              .strip());
            })
        .distinct()
        .collect(Collectors.joining(" "));
  }
}
