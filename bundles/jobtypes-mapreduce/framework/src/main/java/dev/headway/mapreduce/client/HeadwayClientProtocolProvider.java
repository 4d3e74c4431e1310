package dev.headway.mapreduce.client;

import java.net.InetSocketAddress;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Registers {@code headway} as a value of {@code mapreduce.framework.name}. Hadoop finds this class
 * through {@code ServiceLoader}, and calls it whenever it connects to a cluster.
 */
public final class HeadwayClientProtocolProvider extends ClientProtocolProvider {
  @Override
  public @Nullable ClientProtocol create(Configuration settings) {
    if (!"headway".equals(settings.getTrimmed(MRConfig.FRAMEWORK_NAME))) {
      return null;
    }
    // With version 2 of the commit algorithm, a task's files appear in the output immediately, and
    // remain there if the job fails.
    replaceDefault(settings, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, "1");
    replaceDefault(settings, Job.COMPLETION_POLL_INTERVAL_KEY, "100");
    replaceDefault(settings, Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, "100");
    settings.setBoolean(Job.USE_WILDCARD_FOR_LIBJARS, false);
    String mailbox = System.getenv("HEADWAY_MAILBOX");
    return new HeadwayClientProtocol(
        mailbox == null ? new ServerChannel(settings) : new MailboxChannel(Paths.get(mailbox)),
        settings);
  }

  private static void replaceDefault(Configuration settings, String key, String value) {
    String[] sources = settings.getPropertySources(key);
    if (sources == null || sources[0].equals("mapred-default.xml")) {
      settings.set(key, value);
    }
  }

  @Override
  public @Nullable ClientProtocol create(InetSocketAddress address, Configuration settings) {
    return create(settings);
  }

  @Override
  public void close(ClientProtocol protocol) {}
}
