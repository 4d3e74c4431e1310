package dev.headway.tasktracker.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file system as a job sees it. The worker must read through this view any file that a job
 * names or could replace. Otherwise a job could make the worker read the server's private files.
 */
public interface FileView {
  /** The view of a job that is not confined. */
  FileView UNRESTRICTED =
      new FileView() {
        @Override
        public boolean isVisible(Path path) {
          return true;
        }

        @Override
        public InputStream open(Path file) throws IOException {
          return Files.newInputStream(file);
        }
      };

  /** Returns whether the job can see the path's target. The path must exist. */
  boolean isVisible(Path path) throws IOException;

  InputStream open(Path file) throws IOException;
}
