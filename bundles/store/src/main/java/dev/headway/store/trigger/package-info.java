/** Stores schedules, events and backfills, and queries runs by interval. */
package dev.headway.store.trigger;
