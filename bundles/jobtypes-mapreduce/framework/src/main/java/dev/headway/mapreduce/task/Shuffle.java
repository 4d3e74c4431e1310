package dev.headway.mapreduce.task;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.mapred.HeadwayTasks;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.reduce.ExceptionReporter;
import org.apache.hadoop.mapreduce.task.reduce.MapHost;
import org.apache.hadoop.mapreduce.task.reduce.MapOutput;
import org.apache.hadoop.mapreduce.task.reduce.MergeManagerImpl;
import org.apache.hadoop.mapreduce.task.reduce.ShuffleClientMetrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The shuffle of a reduce task. It fetches each map's output when the map ends, and passes it to
 * Hadoop's own merge.
 */
public final class Shuffle<K, V> implements ShuffleConsumerPlugin<K, V>, ExceptionReporter {
  private static final Logger LOG = LoggerFactory.getLogger(Shuffle.class);

  /**
   * How long a worker may be unreachable before its outputs are reported as lost. It is long enough
   * for a worker to restart.
   */
  private static final long FETCH_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(8);

  private final Map<Integer, TaskMailbox.Input> pending = new LinkedHashMap<>();
  private final BitSet copied = new BitSet();
  private final Set<String> lost = new HashSet<>();

  /**
   * For each worker that is currently unreachable, the {@code System.nanoTime} of its first
   * failure.
   */
  private final Map<String, Long> failingSince = new HashMap<>();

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
    while (copied.cardinality() < mailbox.maps) {
      for (TaskMailbox.Input input : mailbox.newInputs()) {
        if (!copied.get(input.index) && !lost.contains(input.folder)) {
          pending.put(input.index, input);
        }
      }
      copyPending();
      context.getReporter().progress();
      if (copied.cardinality() < mailbox.maps) {
        Thread.sleep(pending.isEmpty() ? 10 : 500);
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

  /**
   * Fetches the pending outputs. An unreachable worker is tried only once per call, so that it does
   * not delay the fetches from other workers.
   */
  private void copyPending() throws IOException, InterruptedException {
    Set<String> unreachable = new HashSet<>();
    for (TaskMailbox.Input input : new ArrayList<>(pending.values())) {
      String worker =
          input.isLocal || input.url == null ? "this worker" : URI.create(input.url).getAuthority();
      checkMerge();
      try {
        if (!unreachable.contains(worker)) {
          copy(input);
          failingSince.remove(worker);
        }
      } catch (MapOutputFetcher.MissingOutputException | ChecksumException e) {
        reportLost(input, worker, String.valueOf(e.getMessage()));
      } catch (IOException e) {
        unreachable.add(worker);
        if (failingSince.putIfAbsent(worker, System.nanoTime()) == null) {
          LOG.warn(
              "The output of map {} cannot be read from {}: {}", input.index, worker, e.toString());
        }
      }
      if (unreachable.contains(worker)
          && System.nanoTime() - requireNonNull(failingSince.get(worker)) > FETCH_TIMEOUT_NANOS) {
        reportLost(input, worker, "it does not answer");
      }
    }
  }

  private void reportLost(TaskMailbox.Input input, String worker, String why) throws IOException {
    LOG.warn("Map {} must be run again. Its output is on {}, and {}.", input.index, worker, why);
    context.getFailedShuffleCounter().increment(1);
    pending.remove(input.index);
    lost.add(requireNonNull(input.folder));
    mailbox.reportLost(input);
  }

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
    pending.remove(input.index);
    copied.set(input.index);
    context.getCopyPhase().set((float) copied.cardinality() / mailbox.maps);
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
