/** The command that imports projects and schedules from a running Azkaban. */
package dev.headway.cli.azkaban;
