package dev.headway.kubernetes;

import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.os.UntrustedFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;

/** The files that both the worker and a job's Pod have, which are those of the run's directory. */
record RunDirectoryView(Path directory) implements FileView {
  @Override
  public boolean isVisible(Path path) throws IOException {
    return path.toRealPath().startsWith(directory);
  }

  @Override
  public InputStream open(Path file) throws IOException {
    Path real = file.toRealPath();
    if (!real.startsWith(directory)) {
      throw new AccessDeniedException(file.toString(), null, "it is not in the run's directory");
    }
    return Channels.newInputStream(new UntrustedFolder(directory).open(real));
  }
}
