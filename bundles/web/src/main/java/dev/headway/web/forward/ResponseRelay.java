package dev.headway.web.forward;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;

/** Relays the leader's reply, which is read only as fast as the client accepts it. */
final class ResponseRelay implements Flow.Subscriber<List<ByteBuffer>> {
  private final Response client;
  private final CompletableFuture<Flow.Subscription> leader = new CompletableFuture<>();
  private final Callback.Completable over = new Callback.Completable();

  /** The last write. The end of the reply can be signalled while a write is still in progress. */
  private volatile CompletableFuture<Void> written = CompletableFuture.completedFuture(null);

  ResponseRelay(Response client, Callback callback) {
    this.client = client;
    callback.completeWith(over);
  }

  boolean isOver() {
    return over.isDone();
  }

  void abort() {
    onError(new EofException("Another server leads."));
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    leader.complete(subscription);
    subscription.request(1);
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    ByteBuffer piece = ByteBuffer.allocate(buffers.stream().mapToInt(ByteBuffer::remaining).sum());
    buffers.forEach(piece::put);
    Callback.Completable write = new Callback.Completable();
    written = write;
    client.write(false, piece.flip(), write);
    var unused =
        write.whenComplete(
            (none, fault) -> {
              if (fault == null) {
                leader.join().request(1);
              } else {
                onError(fault);
              }
            });
  }

  /** Aborts the response, so that the client cannot mistake a partial reply for a complete one. */
  @Override
  public void onError(Throwable fault) {
    var unused = leader.thenAccept(Flow.Subscription::cancel);
    unused = written.whenComplete((none, any) -> over.failed(new EofException(fault)));
  }

  @Override
  public void onComplete() {
    var unused = written.thenRun(() -> client.write(true, BufferUtil.EMPTY_BUFFER, over));
  }
}
