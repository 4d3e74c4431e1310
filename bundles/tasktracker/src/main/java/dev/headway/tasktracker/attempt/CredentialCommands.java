package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.internal.jobtype.TokenIssuer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to keep an attempt's credentials for a cluster valid. It is stored with the attempt, so that
 * a restarted worker continues to do so.
 *
 * @param ticket the commands that renew its Kerberos ticket, each with all its variables
 * @param tokens the commands for its delegation tokens, if it has any
 */
record CredentialCommands(List<Command> ticket, TokenIssuer.@Nullable Commands tokens) {}
