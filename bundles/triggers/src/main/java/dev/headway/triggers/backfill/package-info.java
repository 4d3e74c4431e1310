/** Plans backfills and starts their runs. */
package dev.headway.triggers.backfill;
