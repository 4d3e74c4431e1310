package dev.headway.internal.worker;

import dev.headway.core.jobtype.Command;
import dev.headway.internal.project.AttemptProperties;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt at a job would do, with secrets masked.
 *
 * @param setUp the commands that would come first, such as the download of an engine
 * @param deferred what it would wait for without a slot, or null
 * @param fault why it would fail before it starts, or null. There are then no commands
 */
public record JobRendering(
    Path workingDirectory,
    List<Command> setUp,
    List<Command> commands,
    @Nullable DeferredWork deferred,
    AttemptProperties properties,
    List<String> warnings,
    @Nullable String fault) {}
