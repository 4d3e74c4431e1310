package dev.headway.tasktracker.process;

import dev.headway.tasktracker.files.ProjectFolder;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.FileAccess;
import java.util.List;

/** Lists the files in the worker's folder that a confined process may access. */
final class WorkerFileAccess {
  private WorkerFileAccess() {}

  /**
   * Returns the access for a supervisor that serves any of a project's attempts, and for the jobs
   * that it starts.
   */
  static FileAccess ofProject(ProjectFolder project) {
    return FileAccess.NONE.with(
        List.of(project.attempts()),
        List.of(project.runs(), project.shared(), project.confinedCaches()));
  }

  static FileAccess of(AttemptFiles files, ProjectFolder project) {
    // An attempt without a shared folder keeps its files in a folder that all projects use, so they
    // are listed individually.
    return files.hasSharedFolder()
        ? ofProject(project)
        : FileAccess.NONE.with(
            List.of(files.properties(), files.provided()),
            List.of(
                project.runs().resolve(files.id().run().toString()),
                project.confinedCaches(),
                files.results(),
                files.attachment(),
                files.scratch()));
  }
}
