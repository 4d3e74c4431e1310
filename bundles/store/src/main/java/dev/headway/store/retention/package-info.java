/** Purges old runs, logs, project versions and parcels. */
package dev.headway.store.retention;
