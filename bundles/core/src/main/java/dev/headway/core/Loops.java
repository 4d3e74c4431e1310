package dev.headway.core;

/** For the threads that must last as long as their component. */
public final class Loops {
  private static final long REST_MILLIS = 1000;

  /** One pass, which can be cut short anywhere and made up for by the next. */
  public interface Turn {
    /** Returns whether there is to be another. */
    boolean take() throws InterruptedException;
  }

  private Loops() {}

  /**
   * Takes turns until the last, or until an interrupt. A full heap is usually another thread's
   * doing, and ends only the turn.
   *
   * @param afterFullHeap called a little later, when it should be possible to log again
   */
  public static void repeat(Turn turn, Runnable afterFullHeap) {
    boolean wasFull = false;
    boolean goesOn = true;
    while (goesOn) {
      try {
        if (wasFull) {
          Thread.sleep(REST_MILLIS);
          afterFullHeap.run();
          wasFull = false;
        }
        goesOn = turn.take();
      } catch (OutOfMemoryError e) {
        // Nothing can be allocated here.
        wasFull = true;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        goesOn = false;
      }
    }
  }
}
