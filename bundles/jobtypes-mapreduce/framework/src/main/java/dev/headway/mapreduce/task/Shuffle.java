package dev.headway.mapreduce.task;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.mapred.HeadwayTasks;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.reduce.ExceptionReporter;
import org.apache.hadoop.mapreduce.task.reduce.MapHost;
import org.apache.hadoop.mapreduce.task.reduce.MapOutput;
import org.apache.hadoop.mapreduce.task.reduce.MergeManagerImpl;
import org.apache.hadoop.mapreduce.task.reduce.ShuffleClientMetrics;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle of a reduce task. It fetches each map's output when the map ends, several at a time,
 * and passes it to Hadoop's own merge.
 */
public final class Shuffle<K, V> implements ShuffleConsumerPlugin<K, V>, ExceptionReporter {
  private volatile @Nullable Throwable mergeFailure;
  private Context<K, V> context;
  private TaskMailbox mailbox;
  private MapOutputFetcher fetcher;
  private MergeManagerImpl<K, V> merger;
  private ShuffleClientMetrics metrics;

  @SuppressWarnings("NullAway.Init") // Hadoop calls init immediately after the constructor.
  public Shuffle() {}

  @Override
  public void init(Context<K, V> given) {
    context = given;
    mailbox = HeadwayTasks.mailboxOf(context.getUmbilical());
    fetcher = new MapOutputFetcher(mailbox.request);
    metrics = ShuffleClientMetrics.create(context.getReduceId(), context.getJobConf());
    merger =
        new MergeManagerImpl<>(
            context.getReduceId(),
            context.getJobConf(),
            context.getLocalFS(),
            context.getLocalDirAllocator(),
            context.getReporter(),
            context.getCodec(),
            context.getCombinerClass(),
            context.getCombineCollector(),
            context.getSpilledRecordsCounter(),
            context.getReduceCombineInputCounter(),
            context.getMergedMapOutputsCounter(),
            this,
            context.getMergePhase(),
            context.getMapOutputFile());
  }

  @Override
  public RawKeyValueIterator run() throws IOException, InterruptedException {
    int threads = Math.max(1, context.getJobConf().getInt(MRJobConfig.SHUFFLE_PARALLEL_COPIES, 5));
    try (FetchScheduler fetches =
        new FetchScheduler(threads, FetchScheduler.TIMEOUT, this::copy, this::reportLost)) {
      while (fetches.copied() < mailbox.maps) {
        mailbox.newInputs().forEach(fetches::add);
        fetches.advance();
        checkMerge();
        context.getCopyPhase().set((float) fetches.copied() / mailbox.maps);
        context.getReporter().progress();
      }
    }
    context.getCopyPhase().complete();
    context.getStatus().setPhase(TaskStatus.Phase.SORT);
    try {
      RawKeyValueIterator merged = merger.close();
      checkMerge();
      return merged;
    } catch (Throwable failure) {
      throw new IOException("The maps' outputs could not be merged.", failure);
    }
  }

  private void reportLost(TaskMailbox.Input input) throws IOException {
    context.getFailedShuffleCounter().increment(1);
    mailbox.reportLost(input);
  }

  /** Several threads call this at once, as Hadoop's own fetchers call the merge. */
  private void copy(TaskMailbox.Input input) throws IOException, InterruptedException {
    if (input.folder != null) {
      IndexRecord part = fetcher.locate(input);
      TaskAttemptID map =
          new TaskAttemptID(
              new TaskID(context.getReduceId().getJobID(), TaskType.MAP, input.index), 0);
      MapOutput<K, V> buffer = null;
      while (buffer == null) {
        merger.waitForResource();
        checkMerge();
        buffer = merger.reserve(map, part.rawLength, 0);
      }
      try (InputStream data = fetcher.open(input, part)) {
        buffer.shuffle(
            new MapHost("", ""),
            data,
            part.partLength,
            part.rawLength,
            metrics,
            context.getReporter());
      } catch (IOException e) {
        buffer.abort();
        throw e;
      }
      buffer.commit();
      context.getShuffledMapsCounter().increment(1);
      context.getReduceShuffleBytes().increment(part.partLength);
    }
  }

  /**
   * Throws if the merge has failed. The exception is unchecked, so that it is not mistaken for a
   * failure to fetch from a worker.
   */
  private void checkMerge() {
    if (mergeFailure != null) {
      throw new IllegalStateException("The maps' outputs could not be merged.", mergeFailure);
    }
  }

  @Override
  public void reportException(Throwable failure) {
    mergeFailure = failure;
  }

  @Override
  public void close() {}
}
