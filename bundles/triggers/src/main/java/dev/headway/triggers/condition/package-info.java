/** The conditions that a tick or a backfill waits for: other flows, files and events. */
package dev.headway.triggers.condition;
