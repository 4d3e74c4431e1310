/** Writes and restores backups of the store. */
package dev.headway.store.backup;
