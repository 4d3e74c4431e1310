package dev.headway.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.spi.FilterReply;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * Sets Logback up in code, which is much faster than reading XML. SLF4J finds this class with the
 * service loader before the first message, so it is on the class path and not inside the framework.
 */
public final class LogSetup extends ContextAwareBase implements Configurator {
  /** The name of the marker for messages that hold a secret, which are kept out of the file. */
  public static final String CONSOLE_ONLY = "console-only";

  /**
   * A log file.
   *
   * @param maxBytes the size at which it is rotated
   * @param rotated how many older files are kept, as NAME.1, NAME.2 and so on
   */
  public record LogFile(Path path, long maxBytes, int rotated) {}

  public LogSetup() {}

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    configure(context, Level.INFO, false);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Replaces the initial set-up. If the file cannot be written, the rest still takes effect. */
  public static void apply(String level, boolean isJson, Optional<LogFile> file)
      throws IOException {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    configure(context, Level.toLevel(level), isJson);
    if (file.isPresent()) {
      context
          .getLogger(Logger.ROOT_LOGGER_NAME)
          .addAppender(fileAppender(context, file.get(), isJson));
    }
  }

  private static void configure(LoggerContext context, Level level, boolean isJson) {
    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    // Libraries log only warnings and errors.
    root.setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
    context.getLogger("dev.headway").setLevel(level);
    // These would add a stack trace to errors that Headway reports itself.
    context.getLogger("com.zaxxer.hikari").setLevel(Level.OFF);
    context.getLogger("org.eclipse.jgit").setLevel(Level.OFF);

    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(context);
    console.setTarget("System.err");
    console.setEncoder(encoder(context, isJson));
    console.start();
    root.addAppender(console);
  }

  private static Appender<ILoggingEvent> fileAppender(
      LoggerContext context, LogFile file, boolean isJson) throws IOException {
    Files.createDirectories(requireNonNull(file.path().getParent()));
    // Logback would report a file that it cannot open only to its own status list.
    Files.newByteChannel(
            file.path(),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
        .close();
    RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
    appender.setContext(context);
    appender.setFile(file.path().toString());
    appender.setEncoder(encoder(context, isJson));

    NumberedRollingPolicy names = new NumberedRollingPolicy(file.path(), file.rotated());
    names.setContext(context);
    names.start();
    appender.setRollingPolicy(names);

    SizeBasedTriggeringPolicy<ILoggingEvent> size = new SizeBasedTriggeringPolicy<>();
    size.setContext(context);
    size.setMaxFileSize(new FileSize(file.maxBytes()));
    // By default Logback checks the size only once a minute.
    size.setCheckIncrement(ch.qos.logback.core.util.Duration.buildByMilliseconds(0));
    size.start();
    appender.setTriggeringPolicy(size);

    appender.addFilter(
        new Filter<>() {
          @Override
          public FilterReply decide(ILoggingEvent event) {
            return event.getMarkerList() != null
                    && event.getMarkerList().stream()
                        .anyMatch(marker -> marker.getName().equals(CONSOLE_ONLY))
                ? FilterReply.DENY
                : FilterReply.NEUTRAL;
          }
        });
    appender.start();
    return appender;
  }

  private static Encoder<ILoggingEvent> encoder(LoggerContext context, boolean isJson) {
    Encoder<ILoggingEvent> encoder = isJson ? jsonEncoder() : textEncoder();
    encoder.setContext(context);
    encoder.start();
    return encoder;
  }

  private static Encoder<ILoggingEvent> jsonEncoder() {
    JsonEncoder json = new JsonEncoder();
    json.setWithSequenceNumber(false);
    json.setWithNanoseconds(false);
    json.setWithContext(false);
    json.setWithMessage(false);
    json.setWithArguments(false);
    json.setWithFormattedMessage(true);
    return json;
  }

  private static Encoder<ILoggingEvent> textEncoder() {
    LayoutWrappingEncoder<ILoggingEvent> text = new LayoutWrappingEncoder<>();
    text.setCharset(UTF_8);
    text.setLayout(new TextLayout());
    return text;
  }
}
