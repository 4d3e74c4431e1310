package dev.headway.core.jobtype;

import java.io.IOException;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** An OSGi service that knows how to test some kind of connection. */
@ConsumerType
public interface ConnectionProbe {
  /**
   * Returns a command that logs in through the connection and changes nothing, or empty if this
   * service does not know the connection's kind of URL. The command runs on the server's machine.
   * It exits with 0 if the connection works, and its last line of output is shown to the admin.
   *
   * @throws InvalidJobException if the connection cannot work as it is set
   */
  Optional<Command> probe(ConnectionSettings connection, CommandContext context)
      throws InvalidJobException, IOException;
}
