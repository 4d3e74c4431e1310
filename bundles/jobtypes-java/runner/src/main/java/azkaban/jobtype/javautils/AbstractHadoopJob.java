package azkaban.jobtype.javautils;

import azkaban.utils.Props;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RunningJob;
import org.jspecify.annotations.Nullable;

/**
 * A base for MapReduce jobs that were built for Azkaban. A subclass fills in {@link #getJobConf},
 * and calls {@link #run}.
 */
public abstract class AbstractHadoopJob {
  private final String name;
  private final Props props;
  private final JobConf job = new JobConf();
  private volatile @Nullable RunningJob running;

  public AbstractHadoopJob(String name, Props props) {
    this.name = name;
    this.props = props;
    job.setJobName(name);
  }

  public String getJobName() {
    return name;
  }

  public Props getProps() {
    return props;
  }

  public JobConf getJobConf() {
    return job;
  }

  public Configuration getConf() {
    return job;
  }

  /**
   * Submits the job, with the properties under {@code hadoop-conf.} as settings, and waits for it.
   */
  public void run() throws Exception {
    JobConf settings = getJobConf();
    props.getMapByPrefix("hadoop-conf.").forEach(settings::set);
    if (settings.getJar() == null) {
      settings.setJarByClass(getClass());
    }
    JobClient client = new JobClient(settings);
    RunningJob submitted = client.submitJob(settings);
    running = submitted;
    if (!client.monitorAndPrintJob(settings, submitted)) {
      // The local job runner logs the cause, but reports it here as "NA".
      String cause = submitted.getFailureInfo();
      throw new IOException(
          "The MapReduce job "
              + submitted.getID()
              + " failed"
              + ("NA".equals(cause) ? "." : ": " + cause));
    }
  }

  public void cancel() throws Exception {
    RunningJob submitted = running;
    if (submitted != null) {
      submitted.killJob();
    }
  }

  public double getProgress() throws IOException {
    RunningJob submitted = running;
    return submitted == null ? 0 : (submitted.mapProgress() + submitted.reduceProgress()) / 2;
  }

  /** Returns the job's counters, or null if it has not been submitted yet. */
  public @Nullable Counters getCounters() throws IOException {
    RunningJob submitted = running;
    return submitted == null ? null : submitted.getCounters();
  }
}
