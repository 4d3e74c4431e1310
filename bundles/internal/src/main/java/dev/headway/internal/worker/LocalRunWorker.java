package dev.headway.internal.worker;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.RunKey;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** The operations of the worker in this process that only the local commands use. */
@ProviderType
public interface LocalRunWorker {

  /** Is told of a run's new directory, before any job starts there. An exception fails the job. */
  interface DirectoryListener {
    void created(RunKey run, Path directory) throws IOException;
  }

  void setDirectoryListener(DirectoryListener listener);

  /**
   * Asks a job's type for its commands, and starts none of them.
   *
   * @param runDirectory a copy of the project
   * @param scratch an empty folder for the attempt's own files
   */
  JobRendering render(Action.Launch launch, Path runDirectory, Path scratch)
      throws InvalidJobException, IOException, InterruptedException;
}
