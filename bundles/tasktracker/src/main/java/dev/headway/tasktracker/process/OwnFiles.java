package dev.headway.tasktracker.process;

import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.Access;
import dev.headway.tasktracker.launch.AttemptFiles;
import java.util.List;

/** Which of the worker's files a confined process can reach. */
final class OwnFiles {
  private OwnFiles() {}

  /** For a supervisor that serves any of a project's attempts, and for the jobs that it starts. */
  static Access ofProject(ProjectFolder project) {
    return Access.NONE.with(List.of(project.attempts()), List.of(project.runs(), project.shared()));
  }

  static Access of(AttemptFiles files, ProjectFolder project) {
    // The folder of the others is every project's, so their files are named one by one.
    return files.isSplit()
        ? ofProject(project)
        : Access.NONE.with(
            List.of(files.properties()),
            List.of(
                project.runs().resolve(files.id().run().toString()),
                files.results(),
                files.attachment(),
                files.scratch()));
  }
}
