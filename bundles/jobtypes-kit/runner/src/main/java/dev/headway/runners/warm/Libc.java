package dev.headway.runners.warm;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * The calls of the C library that change a process, and that Java does not offer. They go through
 * JNA, which is in the folder {@code jna} of this jar and has a class loader of its own, so that a
 * job's classes can use another release of it.
 */
final class Libc {
  private static final int RLIMIT_LOCKS = 10;
  private static final int O_WRONLY = 1;

  private final Object library;
  private final Method function;
  private final Method invoke;

  /** JNA unpacks its native library into the folder. */
  Libc(Path folder) throws IOException, ReflectiveOperationException {
    URL jar = Libc.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader loader =
        new URLClassLoader(new URL[] {URI.create("jar:" + jar + "!/jna/").toURL()}, null);
    System.setProperty("jna.tmpdir", folder.toString());
    // Otherwise JNA starts ldconfig to learn where libraries are.
    System.setProperty("jna.platform.library.path", "/lib");
    try {
      Class<?> libraries = loader.loadClass("com.sun.jna.NativeLibrary");
      library = libraries.getMethod("getProcess").invoke(null);
      function = libraries.getMethod("getFunction", String.class);
      invoke = function.getReturnType().getMethod("invokeInt", Object[].class);
    } finally {
      System.clearProperty("jna.tmpdir");
      System.clearProperty("jna.platform.library.path");
    }
  }

  void changeDirectory(String directory) throws IOException, ReflectiveOperationException {
    call("chdir", directory);
  }

  void setVariable(String name, String value) throws IOException, ReflectiveOperationException {
    call("setenv", name, value, 1);
  }

  void unsetVariable(String name) throws IOException, ReflectiveOperationException {
    call("unsetenv", name);
  }

  /**
   * Sends standard output and standard error to a file, also for native code and child processes.
   */
  void redirectOutput(Path file) throws IOException, ReflectiveOperationException {
    int descriptor = call("open", file.toString(), O_WRONLY);
    call("dup2", descriptor, 1);
    call("dup2", descriptor, 2);
    call("close", descriptor);
  }

  /** Sets the soft limit on file locks, by which a worker finds the processes of an attempt. */
  void setMarker(long number) throws IOException, ReflectiveOperationException {
    long[] limits = new long[2];
    call("getrlimit", RLIMIT_LOCKS, limits);
    limits[0] = number;
    call("setrlimit", RLIMIT_LOCKS, limits);
  }

  /** Ends the process. Java's own halt first waits 300 ms for the thread that reads requests. */
  void exit() throws IOException, ReflectiveOperationException {
    call("_exit", 0);
  }

  private int call(String name, Object... arguments)
      throws IOException, ReflectiveOperationException {
    int result = (Integer) invoke.invoke(function.invoke(library, name), (Object) arguments);
    if (result < 0) {
      throw new IOException("The call " + name + " failed.");
    }
    return result;
  }
}
