package dev.headway.web.forward;

import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;

/** Publishes a client's request body, which is read only as fast as the leader accepts it. */
record ForwardedBody(Request request) implements Flow.Publisher<ByteBuffer> {
  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> leader) {
    Content.Source.asPublisher(request).subscribe(new Copier(leader));
  }

  /** Copies each chunk, because Jetty reuses a chunk's memory as soon as onNext returns. */
  private static final class Copier implements Flow.Subscriber<Content.Chunk> {
    private final Flow.Subscriber<? super ByteBuffer> leader;
    private Runnable askForAnother = () -> {};

    Copier(Flow.Subscriber<? super ByteBuffer> leader) {
      this.leader = leader;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      askForAnother = () -> subscription.request(1);
      leader.onSubscribe(subscription);
    }

    @Override
    public void onNext(Content.Chunk chunk) {
      // An empty buffer would end a chunked body.
      if (chunk.hasRemaining()) {
        leader.onNext(ByteBuffer.wrap(BufferUtil.toArray(chunk.getByteBuffer())));
      } else {
        askForAnother.run();
      }
    }

    @Override
    public void onError(Throwable fault) {
      leader.onError(fault);
    }

    @Override
    public void onComplete() {
      leader.onComplete();
    }
  }
}
