package dev.headway.core.jobtype;

import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The files and programs from which a {@link Command} can be built. Headway implements this
 * interface.
 */
@ProviderType
public interface CommandContext {
  /**
   * Returns a folder for files that the commands need, and creates it if necessary. Unlike the
   * bundle's own storage area, it survives a restart of the worker. It is deleted after the
   * commands have ended.
   */
  Path scratchDirectory() throws IOException;

  /**
   * Lets the commands read a file or folder that confinement would otherwise hide. The path may
   * come from the site's settings or from a connection, but must never come from a job's
   * properties. The server's own files remain hidden even if they are passed here.
   */
  void allowReading(Path path);

  /**
   * Returns the Java installation on which engines and users' classes should run. It comes from the
   * site's settings, or else from {@code JAVA_HOME}, or else is the worker's own.
   *
   * @throws InvalidJobException if that folder has no {@code bin/java}
   */
  Path javaHome() throws InvalidJobException;

  /**
   * Returns one of Headway's pinned engines. Its files may not exist yet when this returns: a
   * missing engine is installed before the first command starts.
   *
   * @throws InvalidJobException if there is no such engine, or if it does not run on {@link
   *     #javaHome}
   */
  Engine engine(String name) throws InvalidJobException, IOException;
}
