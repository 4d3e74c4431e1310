package dev.headway.bench.programs;

/** Does almost no work. It runs both as a main class and as a job of the type {@code java}. */
public final class Greeting {
  public static void main(String[] arguments) {
    new Greeting().run();
  }

  public void run() {
    System.out.println("Hello.");
  }
}
