/** The commands for schedules, backfills and events. */
package dev.headway.cli.schedule;
