/** Schedules and backfills. */
@Export
package dev.headway.internal.trigger;

import org.osgi.annotation.bundle.Export;
