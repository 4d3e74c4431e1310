/**
 * When runs start: schedules, what their ticks wait for, and backfills. Times are epoch
 * milliseconds, -1 when unset.
 */
@Export
@Version("1.1.0")
package dev.headway.core.trigger;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
