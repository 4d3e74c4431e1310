package dev.headway.internal.alert;

import dev.headway.internal.project.Project;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Sends test notices at once, without the outbox and without retries. The caller must check the
 * user's rights.
 */
@ProviderType
public interface ChannelTester {

  /**
   * The outcome for one channel.
   *
   * @param receiver a host or the name of a channel
   */
  record Result(String channel, String receiver, boolean isDelivered, String answer) {}

  /** Tests the server's own channels, and sends a mail to the addresses if there are any. */
  List<Result> testSite(String user, List<String> addresses);

  /** Tests a flow's own channels and its failure addresses. */
  List<Result> testFlow(String user, Project project, String flow);
}
