/** Schedules and backfills in /api/v1. */
@Export
package dev.headway.api.schedule;

import org.osgi.annotation.bundle.Export;
