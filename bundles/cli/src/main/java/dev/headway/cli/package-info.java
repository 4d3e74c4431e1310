/** Parses the command line and runs its command. */
package dev.headway.cli;
