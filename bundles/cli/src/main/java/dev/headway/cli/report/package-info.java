/** Formats tables, lists and durations for the output of commands. */
package dev.headway.cli.report;
