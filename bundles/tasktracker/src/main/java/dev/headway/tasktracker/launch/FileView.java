package dev.headway.tasktracker.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The files as a job sees them. The worker reads through it whatever a job has named or can
 * replace, or the job could have it read the server's files.
 */
public interface FileView {
  /** That of a job that is not confined. */
  FileView WHOLE =
      new FileView() {
        @Override
        public boolean shows(Path path) {
          return true;
        }

        @Override
        public InputStream open(Path file) throws IOException {
          return Files.newInputStream(file);
        }
      };

  /** Whether the path, which must exist, leads to something that is not hidden. */
  boolean shows(Path path) throws IOException;

  InputStream open(Path file) throws IOException;
}
