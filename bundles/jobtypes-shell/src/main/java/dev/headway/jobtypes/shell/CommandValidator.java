package dev.headway.jobtypes.shell;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Finding;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.core.project.Property;
import dev.headway.jobtypes.kit.CommandKeys;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/**
 * Reports commands that would never run, and commands that use shell syntax although no shell runs
 * them.
 */
@Component(immediate = true)
public final class CommandValidator implements ProjectValidator {
  private static final Set<String> TYPES = Set.of(CommandJobType.NAME, "hadoopShell");
  private static final Pattern COMMAND = Pattern.compile("command(\\.\\d+)?");

  @Override
  public List<Finding> validate(ProjectDefinition project) {
    Set<Finding> findings = new LinkedHashSet<>();
    for (EffectiveJobProperties job : EffectiveJobProperties.of(project, TYPES)) {
      CommandKeys keys = CommandKeys.among(job.candidateCommandKeys());
      for (String key : keys.unreachable()) {
        findings.add(Finding.error(requireNonNull(job.get(key)).origin(), keys.gapWarning(key)));
      }
      for (String key : keys.inOrder()) {
        Property command = job.get(key);
        if (command != null) {
          new ShellSyntaxCheck(key, command, job).find().ifPresent(findings::add);
        }
      }
    }
    project.nodes().forEach(job -> findIgnoredCommands(job, findings));
    return List.copyOf(findings);
  }

  /**
   * Reports command properties in a job whose type ignores them. For noop this is only a warning,
   * because changing the type to noop is a common way to disable a job.
   */
  private static void findIgnoredCommands(NodeDefinition job, Set<Finding> findings) {
    boolean isShell = job.type().equals(ShellJobType.NAME);
    if (!isShell && !job.type().equals(NoopJobType.NAME)) {
      return;
    }
    job.properties()
        .forEach(
            (key, property) -> {
              if (COMMAND.matcher(key).matches()
                  && job.properties().values().stream()
                      .noneMatch(other -> other.value().contains("${" + key + "}"))) {
                String message =
                    "'%s' does not run in a job of type %s.".formatted(key, job.type());
                findings.add(
                    isShell
                        ? Finding.error(property.origin(), message + " Put it in 'script'.")
                        : Finding.warning(
                            property.origin(), message + " Use type command, or remove it."));
              }
            });
  }
}
