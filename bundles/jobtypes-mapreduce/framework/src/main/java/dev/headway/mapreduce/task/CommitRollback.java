package dev.headway.mapreduce.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

/**
 * Records the paths that a job's commit is about to add to the output folder, so that they can be
 * removed if the commit fails. A committer moves the tasks' files one at a time, and its abort does
 * not remove those already moved. The paths are derived from the tasks' own folders, because other
 * jobs may be writing to the same output folder.
 */
final class CommitRollback {
  private final FileSystem system;
  private final Set<Path> paths = new HashSet<>();

  CommitRollback(JobContext job, Path output) throws IOException {
    system = output.getFileSystem(job.getConfiguration());
    Path pending = FileOutputCommitter.getJobAttemptPath(job, output);
    if (system.exists(pending)) {
      String ownTasks = job.getJobID().appendTo(new StringBuilder("task")) + "_";
      for (FileStatus task :
          system.listStatus(pending, path -> path.getName().startsWith(ownTasks))) {
        addContents(task.getPath(), output);
      }
      addIfAbsent(new Path(output, FileOutputCommitter.SUCCEEDED_FILE_NAME));
    }
  }

  private void addContents(Path folder, Path destination) throws IOException {
    for (FileStatus child : system.listStatus(folder)) {
      Path moved = new Path(destination, child.getPath().getName());
      addIfAbsent(moved);
      if (child.isDirectory()) {
        addContents(child.getPath(), moved);
      }
    }
  }

  private void addIfAbsent(Path path) throws IOException {
    if (!system.exists(path)) {
      paths.add(path);
    }
  }

  /** Deletes the recorded paths. A folder is kept if it contains a file from elsewhere. */
  void rollBack() throws IOException {
    List<Path> deepestFirst = new ArrayList<>(paths);
    deepestFirst.sort(Comparator.comparingInt(Path::depth).reversed());
    for (Path path : deepestFirst) {
      if (system.exists(path)
          && (system.getFileStatus(path).isFile() || system.listStatus(path).length == 0)) {
        system.delete(path, false);
      }
    }
  }
}
