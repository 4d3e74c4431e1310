package dev.headway.api.project;

import dev.headway.api.json.Description;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectRules;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A project, with its grants. */
public record ProjectJson(
    long id,
    String name,
    String description,
    @Description("The latest version, or 0 before the first upload.") int version,
    Instant createdTime,
    String modifiedBy,
    Instant modifiedTime,
    @Description("The rights granted to users.") Map<String, List<Right>> users,
    @Description("The rights granted to groups.") Map<String, List<Right>> groups,
    List<String> proxyUsers,
    @Description("Whether its jobs run without confinement.") boolean isTrusted,
    @Description("What the caller may do with it.") List<Right> rights) {
  public static ProjectJson of(Project project, User caller) {
    ProjectRules rules = project.rules();
    return new ProjectJson(
        project.id(),
        project.name(),
        project.description(),
        project.version(),
        Instant.ofEpochMilli(project.createdTime()),
        project.modifiedBy(),
        Instant.ofEpochMilli(project.modifiedTime()),
        sorted(rules.users()),
        sorted(rules.groups()),
        rules.proxyUsers().stream().sorted().toList(),
        rules.isTrusted(),
        Stream.of(Right.READ, Right.WRITE, Right.EXECUTE, Right.SCHEDULE, Right.ADMIN)
            .filter(right -> rules.allow(caller, right))
            .toList());
  }

  private static Map<String, List<Right>> sorted(Map<String, Set<Right>> grants) {
    Map<String, List<Right>> sorted = new TreeMap<>();
    grants.forEach((name, rights) -> sorted.put(name, rights.stream().sorted().toList()));
    return sorted;
  }
}
